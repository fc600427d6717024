package codegen

// This file alone says how a user's program checks errors.

// Checked returns the statement that makes a call whose one result is an error.
func Checked(call string) string { return "if err := " + call + "; err != nil {\n\treturn err\n}\n" }

// assigned returns the statements that make a call, and keep its result in a new variable or in _.
func assigned(variable, call string) string {
	if variable == "_" {
		return "if _, err := " + call + "; err != nil {\nreturn err\n}\n"
	}
	return variable + ", err := " + call + "\nif err != nil {\nreturn err\n}\n"
}
