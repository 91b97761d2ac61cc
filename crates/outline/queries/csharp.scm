(namespace_declaration body: (_) @members) @package
(file_scoped_namespace_declaration "namespace" @part name: (_) @part) @package @members
(using_directive ["global" "using" "static"] @omit) @import

(class_declaration name: (_) @name body: (_) @members) @type
(struct_declaration name: (_) @name body: (_) @members) @type
(interface_declaration name: (_) @name body: (_) @members) @type
(enum_declaration name: (_) @name body: (_) @members) @type
(record_declaration name: (_) @name (parameter_list) @members body: (_) @members) @type
(record_declaration name: (_) @name (parameter_list) @members) @type
(record_declaration name: (_) @name body: (_) @members) @type
[(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)] @type
(extension_declaration (extension_body) @members) @group

; Parameters are in sight only as the components of a record.
[(field_declaration) (event_field_declaration) (event_declaration) (property_declaration)
 (parameter)] @field
(enum_member_declaration name: (_) @part) @field
[(method_declaration) (constructor_declaration) (destructor_declaration) (operator_declaration)
 (conversion_operator_declaration) (indexer_declaration) (delegate_declaration)] @method
(global_statement (local_function_statement) @part) @method
(global_statement) @wrapper

[(block) (arrow_expression_clause) (constructor_initializer) (argument_list)
 (attribute_argument_list) (global_attribute)] @omit
(variable_declarator "=" @omit (_) @omit)
(property_declaration "=" @omit value: (_) @omit)
(parameter "=" (_) @value)
; Notes to tools, which tell a caller nothing.
((attribute_list . (attribute name: (_) @_name) .) @omit
  (#match? @_name "(SuppressMessage|MethodImpl|Debugger[A-Za-z]+|EditorBrowsable)(Attribute)?$"))
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
 (interpolated_string_expression) (integer_literal) (real_literal)] @value
