(package_declaration) @package
(module_declaration body: (_) @omit) @package
(import_declaration ["import" "static"] @omit) @import

(class_declaration name: (_) @name body: (_) @members) @type
(interface_declaration name: (_) @name body: (_) @members) @type
(enum_declaration name: (_) @name body: (_) @members) @type
(annotation_type_declaration name: (_) @name body: (_) @members) @type
(record_declaration name: (_) @name parameters: (_) @members body: (_) @members) @type

; Parameters are in sight only as the components of a record.
[(field_declaration) (constant_declaration) (formal_parameter) (spread_parameter)] @field
(enum_constant name: (_) @part) @field
[(method_declaration) (constructor_declaration) (annotation_type_element_declaration)] @method

[(block) (constructor_body) (annotation_argument_list) (lambda_expression) (class_body)] @omit
(variable_declarator "=" @omit value: (_) @omit)
(annotation_type_element_declaration value: (_) @value)
(formal_parameter (modifiers "final" @omit))
((marker_annotation name: (_) @_name) @omit (#eq? @_name "Override"))
((annotation name: (_) @_name) @omit (#eq? @_name "SuppressWarnings"))
[(string_literal) (character_literal) (decimal_integer_literal)] @value
