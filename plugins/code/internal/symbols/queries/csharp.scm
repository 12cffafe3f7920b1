(comment) @lead

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.record
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(delegate_declaration name: (_) @name) @definition.delegate
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.enumerator

(method_declaration name: (_) @name) @definition.method
(local_function_statement name: (_) @name) @definition.function
(operator_declaration operator: _ @name) @definition.method
(conversion_operator_declaration type: (_) @path) @declaration.method
(indexer_declaration "this" @name) @declaration.method
; These repeat the name that their class defines.
(constructor_declaration name: (_) @name) @declaration.constructor
(destructor_declaration name: (_) @name) @declaration.method

(property_declaration name: (_) @name) @definition.property
(event_declaration name: (_) @name) @definition.event
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.event
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(record_declaration (parameter_list (parameter name: (_) @name) @definition.property))
