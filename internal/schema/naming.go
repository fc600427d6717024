package schema

// Naming says how the types of one package appear in generated Go code.
type Naming struct {
	// Folder is the package's folder below gen.
	Folder string
	// PackageName returns the words of a module's Go package. If it is nil, compute/alpha gives compute.
	PackageName func(module string) string
	// NestedOptional leaves it to the server to insist on the required fields of nested objects.
	NestedOptional bool
}

// Dir returns the folder, below gen, of a module's Go package.
func (n Naming) Dir(module string) string { return n.Folder + "/" + module }
