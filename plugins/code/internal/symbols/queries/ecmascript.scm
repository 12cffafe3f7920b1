; What JavaScript and TypeScript have in common.

[(comment) (decorator)] @lead

(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(arguments (function_expression name: (_) @name) @definition.function)
(return_statement (function_expression name: (_) @name) @definition.function)
(class_declaration name: (_) @name) @definition.class
(class name: (_) @name) @definition.class
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.method

; A function or a class takes the name of what it is assigned to.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(variable_declarator name: (identifier) @name value: (class !name)) @definition.class
(assignment_expression
  left: (member_expression property: (_) @_last) @path
  right: [(arrow_function) (function_expression) (generator_function) (class !name)]
  (#not-any-of? @_last "exports")) @definition.function
(assignment_expression
  left: (_) @_target
  right: (function_expression name: (_) @name)
  (#any-of? @_target "module.exports" "exports")) @definition.function
(assignment_expression
  left: (member_expression property: (_) @_last) @path
  right: (assignment_expression right: [(arrow_function) (function_expression)])
  (#not-any-of? @_last "exports")) @definition.function
(pair
  key: [(property_identifier) @name (string (string_fragment) @name)]
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.method

; Variables are symbols only at the top of a module.
(program (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.constant))
(program (lexical_declaration "let" (variable_declarator name: (identifier) @name) @definition.variable))
(program (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable))
(export_statement (lexical_declaration "const" (variable_declarator name: (identifier) @name) @definition.constant))
(export_statement (lexical_declaration "let" (variable_declarator name: (identifier) @name) @definition.variable))
(export_statement (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable))
(export_statement
  (lexical_declaration
    (variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name)) @definition.constant))
(program
  (_
    (variable_declarator value: (object (pair key: (property_identifier) @name) @definition.property))))
(export_statement
  (lexical_declaration
    (variable_declarator value: (object (pair key: (property_identifier) @name) @definition.property))))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (_) @_object property: (_) @name)
      right: [(call_expression) (new_expression) (object) (array) (string) (number) (regex) (true) (false)]
      (#any-of? @_object "exports" "module.exports")) @definition.variable))

; An import defines nothing.
(variable_declarator
  name: (identifier) @ignore
  value: [
    (call_expression function: (identifier) @_callee)
    (member_expression object: (call_expression function: (identifier) @_callee))
  ]
  (#any-of? @_callee "require"))
