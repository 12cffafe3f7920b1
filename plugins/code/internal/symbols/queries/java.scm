[(line_comment) (block_comment)] @lead

(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.record
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.annotation
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.enumerator

(method_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
; A constructor repeats the name that its class defines.
(constructor_declaration name: (_) @name) @declaration.constructor
(compact_constructor_declaration name: (_) @name) @declaration.constructor

(field_declaration declarator: (variable_declarator name: (_) @name)) @definition.field
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @definition.field))
