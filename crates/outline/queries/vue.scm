; What a Vue component adds to typescript.scm.

; <script setup>
((variable_declarator value: (call_expression function: (identifier) @_macro)) @wrapper
  (#any-of? @_macro "defineProps" "withDefaults" "defineEmits"))
((call_expression
  function: (identifier) @name @part
  [(type_arguments (object_type) @members) (arguments (object) @members)]) @group
  (#any-of? @name "defineProps" "defineEmits" "defineSlots" "defineExpose") (#set! anywhere))
((call_expression function: (identifier) @_macro arguments: (_) @keep !type_arguments) @field
  (#any-of? @_macro "defineProps" "defineEmits") (#set! anywhere))
((call_expression function: (identifier) @_macro type_arguments: (_)) @field
  (#any-of? @_macro "defineProps" "defineEmits" "defineSlots") (#set! anywhere))

; The options API.
(export_statement value: (object) @members) @wrapper
(export_statement value: (call_expression arguments: (arguments . (object) @members))) @wrapper
((pair key: (property_identifier) @name @part value: (object) @members) @group
  (#any-of? @name "props" "emits" "computed" "methods" "watch" "components" "inject"))
((method_definition
  name: (_) @name @part body: (statement_block (return_statement (object) @members))) @group
  (#eq? @name "data"))
((pair key: (_) @name @part value: (arrow_function body: (parenthesized_expression (object) @members)))
  @group (#eq? @name "data"))
((pair key: (_) @name @part value: (_ body: (statement_block (return_statement (object) @members))))
  @group (#eq? @name "data"))
(export_statement value: (object (pair value: (string)) @omit))
((pair key: (_) @_key value: (array . (identifier)) @keep) @field (#eq? @_key "mixins"))

; A prop's type is a constructor, by itself or under `type`.
((pair key: (_) @part ":" @part
  value: (object
    (pair key: (_) @_type value: [(identifier) (array) (as_expression)] @part @keep)
    (pair key: (_) @part @_required value: (true)))) @field
  (#eq? @_type "type") (#eq? @_required "required"))
((pair key: (_) @part ":" @part
  value: (object
    (pair key: (_) @part @_required value: (true))
    (pair key: (_) @_type value: [(identifier) (array) (as_expression)] @part @keep))) @field
  (#eq? @_type "type") (#eq? @_required "required"))
((pair key: (_) @part ":" @part
  value: (object
    (pair key: (_) @_type value: [(identifier) (array) (as_expression)] @part @keep))) @field
  (#eq? @_type "type"))
((pair value: [(identifier) (array) (as_expression)] @_type @keep) @field
  (#match? @_type "^\\[?\\s*(String|Number|Boolean|Array|Object|Function|Date|Symbol)\\b"))

