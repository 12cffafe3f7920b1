[(line_comment !inner) (block_comment !inner) (attribute_item)] @lead

(function_item name: (_) @name) @definition.function
(trait_item body: (declaration_list (function_signature_item name: (_) @name) @definition.method))
(foreign_mod_item body: (declaration_list (function_signature_item name: (_) @name) @declaration.function))
(macro_definition name: (_) @name) @definition.macro

(struct_item name: (_) @name) @definition.struct
(union_item name: (_) @name) @definition.union
(enum_item name: (_) @name) @definition.enum
(enum_variant name: (_) @name) @definition.enumerator
(field_declaration name: (_) @name) @definition.field
(trait_item name: (_) @name) @definition.trait
(type_item name: (_) @name) @definition.type
(associated_type name: (_) @name) @definition.type
(impl_item type: (_) @path) @declaration.impl

(const_item name: (_) @name) @definition.constant
(static_item name: (_) @name) @definition.static
(mod_item name: (_) @name body: (_)) @definition.module
(mod_item name: (_) @name !body) @declaration.module
