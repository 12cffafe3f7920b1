(template_declaration "template" @lead)
(template_declaration parameters: (_) @lead)
(template_declaration (requires_clause) @lead)

(class_specifier name: (_) @path body: (_)) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.concept
(namespace_alias_definition name: (_) @name) @definition.namespace
; Any file may add to a namespace.
(namespace_definition name: (_) @path) @declaration.namespace
