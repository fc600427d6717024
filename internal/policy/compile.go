package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"

	"github.com/purlin-iac/purlin/internal/plan"
)

// Limits on an expression.
const (
	maxCharacters = 10_000
	maxNesting    = 100
	// maxCost is for one rule and one resource, in CEL's own units: about one for each operation.
	maxCost = 1_000_000
)

// The variables of a rule.
const (
	varInputs   = "inputs"
	varOld      = "old"
	varAction   = "action"
	varName     = "name"
	varStack    = "stack"
	varProject  = "project"
	varOptions  = "options"
	varDataLoss = "dataLoss"
	// varType is written as type. CEL has a use for that name already, so parse renames it.
	varType = "@type"
)

// baseEnv is made at first need, so that a project without policies pays nothing for it.
var baseEnv = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.EnableIdentifierEscapeSyntax(),
		cel.ParserExpressionSizeLimit(maxCharacters), cel.ParserRecursionLimit(maxNesting),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		ext.Strings(), ext.Sets(), ext.Bindings(), ext.Network(),
		cel.Variable(varDataLoss, cel.BoolType),
	}
	for _, name := range []string{varAction, varName, varType, varStack, varProject} {
		options = append(options, cel.Variable(name, cel.StringType))
	}
	return cel.NewEnv(options...)
})

// parse returns an expression's tree, and the names that it reads. Checking changes a tree, so each type gets its own.
func parse(text string) (*cel.Ast, map[string]bool, error) {
	env, err := baseEnv()
	if err != nil {
		return nil, nil, err
	}
	tree, issues := env.Parse(text)
	if issues.Err() != nil {
		return nil, nil, errors.New(describe(issues.Errors()[0]))
	}
	reads := map[string]bool{}
	visit(tree.NativeRep(), func(e ast.Expr) {
		if e.Kind() != ast.IdentKind {
			return
		}
		reads[e.AsIdent()] = true
		if e.AsIdent() == "type" {
			e.SetKindCase(ast.NewExprFactory().NewIdent(e.ID(), varType))
		}
	})
	return tree, reads, nil
}

func visit(tree *ast.AST, do func(ast.Expr)) { ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(do)) }

func describe(issue *cel.Error) string {
	message := strings.NewReplacer(" (in container '')", "", objectPrefix, "", inputsType, varInputs).Replace(issue.Message)
	if issue.Location.Line() < 1 {
		return message
	}
	return fmt.Sprintf("%s, at %d:%d of the expression", message, issue.Location.Line(), issue.Location.Column()+1)
}

// compiled is a rule for one type.
type compiled struct {
	program cel.Program
	// usesWholes is set if the rule hands a whole list or map to a function that cannot tell an unknown inside it from a value.
	usesWholes bool
	err        error
}

func (s *shape) compile(r *rule) *compiled {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.compiled == nil {
		s.compiled = map[*rule]*compiled{}
	}
	if s.compiled[r] == nil {
		c := new(compiled)
		c.program, c.usesWholes, c.err = s.build(r.Require)
		s.compiled[r] = c
	}
	return s.compiled[r]
}

func (s *shape) build(text string) (program cel.Program, wholes bool, err error) {
	if s.err != nil {
		return nil, false, s.err
	}
	if s.env == nil {
		if s.env, err = s.newEnv(); err != nil {
			return nil, false, err
		}
	}
	parsed, _, err := parse(text)
	if err != nil {
		return nil, false, err
	}
	checked, issues := s.env.Check(parsed)
	if issues.Err() != nil {
		return nil, false, errors.New(describe(issues.Errors()[0]) + s.suggestion(issues.Errors()[0].Message))
	}
	if kind := checked.OutputType().Kind(); kind != types.BoolKind && kind != types.DynKind {
		return nil, false, errors.New("the expression must give true or false")
	}
	if err := s.checkLiterals(checked.NativeRep()); err != nil {
		return nil, false, err
	}
	program, err = s.env.Program(checked, cel.CostLimit(maxCost), cel.EvalOptions(cel.OptOptimize))
	return program, usesWholes(checked.NativeRep()), err
}

func (s *shape) newEnv() (*cel.Env, error) {
	base, err := baseEnv()
	if err != nil {
		return nil, err
	}
	inputs := cel.DynType
	if s.api != nil {
		inputs = cel.ObjectType(inputsType)
	}
	return base.Extend(
		cel.CustomTypeProvider(typeProvider{base.CELTypeProvider(), s}),
		cel.Variable(varInputs, inputs), cel.Variable(varOld, inputs), cel.Variable(varOptions, cel.ObjectType(optionsType)),
	)
}

// suggestion returns the end of a message about a misspelled argument, or "".
func (s *shape) suggestion(message string) string {
	name, isField := strings.CutPrefix(message, "undefined field ")
	name = strings.Trim(name, "'")
	if near := s.nearest(inputsType, name); isField && near != "" && near != name {
		return fmt.Sprintf(" (did you mean %s?)", near)
	}
	return ""
}

// checkLiterals refuses a comparison with a word that the other side can never be, as in action != "destroy".
func (s *shape) checkLiterals(tree *ast.AST) (err error) {
	check := func(subject, word ast.Expr) {
		text, isText := word.AsLiteral().(types.String)
		choices := s.choicesOf(tree, subject)
		if isText && text != "" && len(choices) > 0 && !slices.Contains(choices, string(text)) {
			err = fmt.Errorf("%q is none of the values %s", string(text), strings.Join(choices, ", "))
		}
	}
	visit(tree, func(e ast.Expr) {
		args := e.AsCall().Args()
		switch e.AsCall().FunctionName() {
		case operators.Equals, operators.NotEquals:
			check(args[0], args[1])
			check(args[1], args[0])
		case operators.In:
			for _, word := range args[1].AsList().Elements() {
				check(args[0], word)
			}
		}
	})
	return err
}

// choicesOf returns all that an expression can be, or nil if that is open.
func (s *shape) choicesOf(tree *ast.AST, e ast.Expr) []string {
	if e.AsIdent() == varAction {
		return []string{string(plan.Create), string(plan.Update), string(plan.Replace), string(plan.Delete), string(plan.Same)}
	}
	if e.Kind() != ast.SelectKind {
		return nil
	}
	if field := s.readable(tree.GetType(e.AsSelect().Operand().ID()).TypeName(), e.AsSelect().FieldName()); field != nil {
		return field.Type.Enum
	}
	return nil
}

func usesWholes(tree *ast.AST) (uses bool) {
	isWhole := func(e ast.Expr) bool {
		kind := tree.GetType(e.ID()).Kind()
		return kind == types.ListKind || kind == types.MapKind || kind == types.DynKind || kind == types.OpaqueKind
	}
	visit(tree, func(e ast.Expr) {
		if e.Kind() != ast.CallKind {
			return
		}
		call := e.AsCall()
		operands := call.Args()
		if call.IsMemberFunction() {
			operands = append([]ast.Expr{call.Target()}, operands...)
		}
		switch call.FunctionName() {
		case operators.Index, operators.OptIndex, operators.OptSelect, operators.Conditional, overloads.Size, "orValue", "hasValue":
		case operators.In:
			uses = uses || isWhole(operands[0])
		case operators.Equals, operators.NotEquals:
			uses = uses || isWhole(operands[0]) && isWhole(operands[1])
		default:
			uses = uses || slices.ContainsFunc(operands, isWhole)
		}
	})
	return uses
}
