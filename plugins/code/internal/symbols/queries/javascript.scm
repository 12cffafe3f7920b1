(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(field_definition property: [(property_identifier) (private_property_identifier)] @name) @definition.field

; Older libraries wrap a whole file in a function that is called at once.
(program
  (expression_statement
    (call_expression
      function: (parenthesized_expression
        (function_expression
          body: (statement_block (_ (variable_declarator name: (identifier) @name) @definition.variable)))))))
