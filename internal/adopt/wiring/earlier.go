package wiring

import (
	"go/ast"
	"regexp"
	"strconv"
	"strings"
)

var (
	adoptionFunction = regexp.MustCompile(`^adopted\d*$`)
	adoptionHolder   = regexp.MustCompile(`^adopted\d*Resources\d*$`)
)

// Declarations holds the resources that the functions of earlier adoptions declare under a literal name.
type Declarations map[declaration]bool

type declaration struct{ constructor, name string }

// Has reports whether one is declared by the constructor of a type, such as Topic or Component.
func (d Declarations) Has(typeName, name string) bool {
	return d[declaration{strings.ToLower("New" + typeName), name}]
}

// Adopted returns what earlier adoptions declare, as their code is now.
func (p *Program) Adopted() Declarations {
	all := Declarations{}
	for _, file := range p.files {
		for _, top := range file.syntax.Decls {
			if function, ok := top.(*ast.FuncDecl); ok && isOfAdoption(function) {
				all.addFrom(function)
			}
		}
	}
	return all
}

func isOfAdoption(function *ast.FuncDecl) bool {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return adoptionFunction.MatchString(function.Name.Name)
	}
	pointer, ok := function.Recv.List[0].Type.(*ast.StarExpr)
	return ok && isNamed(pointer.X, adoptionHolder)
}

func isNamed(expression ast.Expr, pattern *regexp.Regexp) bool {
	name, ok := expression.(*ast.Ident)
	return ok && pattern.MatchString(name.Name)
}

func (d Declarations) addFrom(function *ast.FuncDecl) {
	for node := range ast.Preorder(function) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) < 3 {
			continue
		}
		selector, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		constructor, argument := strings.ToLower(selector.Sel.Name), call.Args[1]
		if constructor == "newcomponent" { // its token comes first
			argument = call.Args[2]
		}
		if literal, ok := argument.(*ast.BasicLit); ok {
			name, _ := strconv.Unquote(literal.Value) // a number gives no name
			d[declaration{constructor, name}] = true
		}
	}
}

// lastAdoptionCall returns the last of a function's own statements that calls an adoption as Call does, or nil.
func lastAdoptionCall(body *ast.BlockStmt) (last ast.Stmt) {
	for _, statement := range body.List {
		check, ok := statement.(*ast.IfStmt)
		if !ok {
			continue
		}
		assignment, ok := check.Init.(*ast.AssignStmt)
		if !ok {
			continue
		}
		if call, ok := assignment.Rhs[0].(*ast.CallExpr); ok && isNamed(call.Fun, adoptionFunction) {
			last = statement
		}
	}
	return last
}
