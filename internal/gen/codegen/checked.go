package codegen

// This file alone says how a user's program checks errors.

// Checked returns the statement that makes a call whose one result is an error.
func Checked(call string) string { return "if err := " + call + "; err != nil {\n\treturn err\n}\n" }

// assigned returns the statement that makes a call, and keeps its result in a new variable unless that is _.
func assigned(variable, call string) string {
	if variable == "_" {
		return "purlin.Must(" + call + ")\n"
	}
	return variable + " := purlin.Must(" + call + ")\n"
}
