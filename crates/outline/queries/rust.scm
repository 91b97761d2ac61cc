(use_declaration (visibility_modifier)) @field
(use_declaration argument: (_) @part) @import
(extern_crate_declaration name: (_) @part) @import

(struct_item name: (_) @name body: (field_declaration_list) @members) @type
(struct_item name: (_) @name) @type
(union_item name: (_) @name body: (_) @members) @type
(enum_item name: (_) @name body: (_) @members) @type
(trait_item name: (_) @name body: (_) @members) @type
; Nothing calls a file's own tests.
((mod_item name: (_) @_name body: (_) @value) @package (#any-of? @_name "test" "tests"))
(mod_item name: (_) @name body: (_) @members) @type
(mod_item) @field

; Every reader knows the methods of these traits.
((impl_item
  trait: [(type_identifier) @_trait
          (scoped_type_identifier name: (_) @_trait)
          (generic_type type: [(type_identifier) @_trait (scoped_type_identifier name: (_) @_trait)])]
  body: (_) @omit) @package
  (#any-of? @_trait
    "AsMut" "AsRef" "Borrow" "Clone" "Copy" "Debug" "Default" "DerefMut" "Deserialize" "Display"
    "Drop" "Eq" "Error" "From" "Hash" "Ord" "PartialEq" "PartialOrd" "Send" "Serialize" "Sync"))
(impl_item !trait !type_parameters type: (_) @name body: (_) @members) @group
(impl_item body: (_) @members) @group

[(field_declaration) (enum_variant) (const_item) (static_item) (type_item) (associated_type)] @field
(function_item "fn" @omit) @method
(function_signature_item "fn" @omit) @method
(macro_definition "macro_rules!" @part name: (_) @part) @method
; What a macro declares cannot be seen, but that it is called can.
(macro_invocation macro: (_) @part "!" @part (token_tree) @part @value) @field

[(block) (attribute_item) (inner_attribute_item)] @omit
(const_item "=" @omit value: (_) @omit)
(static_item "=" @omit value: (_) @omit)
(enum_variant "=" @omit value: (_) @omit)
(parameter (mutable_specifier) @omit)
(let_declaration) @omit
[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal)
 (boolean_literal) (token_tree)] @value
