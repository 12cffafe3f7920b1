(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(type_alias_declaration name: (_) @name) @definition.type
(enum_declaration name: (_) @name) @definition.enum
(enum_body name: (property_identifier) @name @definition.enumerator)
(enum_assignment name: (property_identifier) @name) @definition.enumerator
(internal_module name: (_) @path) @definition.namespace
(module name: [(identifier) (nested_identifier)] @path) @definition.namespace

(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.field
(abstract_method_signature name: (property_identifier) @name) @definition.method
(interface_body (method_signature name: (property_identifier) @name) @definition.method)
(interface_body (property_signature name: (property_identifier) @name) @definition.property)
(type_alias_declaration
  value: (object_type (property_signature name: (property_identifier) @name) @definition.property))
(type_alias_declaration
  value: (object_type (method_signature name: (property_identifier) @name) @definition.method))

; These are overloads, or describe what is written in JavaScript.
(function_signature name: (_) @name) @declaration.function
(class_body (method_signature name: (property_identifier) @name) @declaration.method)
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @declaration.variable))

(internal_module
  body: (statement_block (lexical_declaration (variable_declarator name: (identifier) @name) @definition.constant)))
