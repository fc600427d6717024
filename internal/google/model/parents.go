package model

import (
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/value"
)

// Child is what a program says of where an object is.
type Child struct {
	Label    string // for warnings
	Template resname.Template
	// Args gives the argument for each variable of the template that has another name.
	Args map[string]string
	// Inputs are the program's, and Old those of the existing object, if any.
	Inputs, Old value.Object
	// OldNumber is the number of the existing object's project, if its record shows it.
	OldNumber string
}

// Arg returns the argument that fills a variable of the template.
func (c Child) Arg(variable string) string {
	if arg, renamed := c.Args[variable]; renamed {
		return arg
	}
	return variable
}

// Inherited is what a child takes from the full names of its parents.
type Inherited struct {
	// Inputs holds a value for each unset argument that such a name gives. It is
	// unknown if the name is, since a default might then prove wrong.
	Inputs   value.Object
	Warnings []string
}
