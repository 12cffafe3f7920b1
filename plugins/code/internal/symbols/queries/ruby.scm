(comment) @lead
; Sorbet's signature belongs to the method below it.
((call !receiver method: (identifier) @_method block: (_)) @lead (#any-of? @_method "sig"))

(class name: (_) @path) @definition.class
(module name: (_) @path) @definition.module
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(alias name: (_) @name) @definition.alias
(assignment left: [(constant) (scope_resolution)] @path) @definition.constant
(assignment left: (left_assignment_list (constant) @name)) @definition.constant
(operator_assignment left: (constant) @name) @definition.constant

(call
  !receiver
  method: (identifier) @_method
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_method "attr" "attr_reader" "attr_writer" "attr_accessor")) @definition.attribute
(call
  !receiver
  method: (identifier) @_method
  arguments: (argument_list . [(simple_symbol) @name (string . (string_content) @name .)])
  (#any-of? @_method "alias_method")) @definition.alias
(call
  !receiver
  method: (identifier) @_method
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_method "define_method")) @definition.method
