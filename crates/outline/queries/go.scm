(package_clause) @package
(import_spec path: (_) @import.quoted)

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @members)) @type
(type_spec
  name: (_) @name @part
  type_parameters: (_)? @part
  type: (interface_type "interface" @part) @members) @type
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type

(type_declaration "type" @prefix)
(const_declaration "const" @prefix)
(var_declaration "var" @prefix)
[(const_spec) (var_spec) (field_declaration) (type_elem)] @field

(function_declaration "func" @omit) @method
(method_declaration
  "func" @omit
  receiver: (parameter_list (parameter_declaration type: (_) @owner)) @omit) @method
(method_elem) @method

[(block) (literal_value) (statement_list) (short_var_declaration)] @omit
(const_spec "=" @omit value: (_) @omit)
(var_spec "=" @omit value: (_) @omit)
(field_declaration tag: (_) @omit)
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (imaginary_literal) (rune_literal)] @value
(array_type length: [(call_expression) (binary_expression) (parenthesized_expression)] @value)
