; What C and C++ have in common. Macros are not here, because they are taken out before the text is parsed.

(comment) @lead

(function_definition declarator: (_) @declarator) @definition.function
(declaration declarator: (init_declarator declarator: (_) @declarator)) @definition.variable
(declaration declarator: (_) @declarator) @definition.variable
(declaration
  (storage_class_specifier) @_storage
  declarator: (_) @declarator
  (#any-of? @_storage "extern")) @declaration.variable
(field_declaration declarator: (_) @declarator) @definition.field
(type_definition declarator: (_) @declarator) @definition.type

(struct_specifier name: (_) @path body: (_)) @definition.struct
(union_specifier name: (_) @path body: (_)) @definition.union
(enum_specifier name: (_) @path body: (_)) @definition.enum
(enumerator name: (_) @name) @definition.enumerator
