(comment) @lead

(function_declaration name: (identifier) @name) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @scope))
  name: (field_identifier) @name) @definition.method

(type_spec name: (_) @name type: (struct_type)) @definition.struct
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(method_elem name: (_) @name) @definition.method
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @definition.field)))
(type_spec
  type: (struct_type
    (field_declaration_list
      (field_declaration
        type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @definition.field))))))

(const_spec (identifier) @name) @definition.constant
(var_spec (identifier) @name) @definition.variable
