package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/provider/custom"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

func isGoType(word string) bool { return strings.HasPrefix(word, wire.GoPackage+":") }

// explainGoType asks the program in dir about a type that it writes. Neither its function nor a handler runs.
func explainGoType(ctx context.Context, dir, token, field string) (told explain.Explanation, err error) {
	if dir == "" {
		return told, &diag.Error{Cause: fmt.Errorf("%s is written in a project's program", token), Next: "run the command in that project"}
	}
	binary, err := program.Build(ctx, dir)
	if err != nil {
		return told, err
	}
	defer func() { err = errors.Join(err, binary.Close()) }()
	handlers, err := binary.Handlers(ctx, "", "", func(string) {})
	if err != nil {
		return told, err
	}
	defer handlers.Close()
	described, err := custom.Find(handlers.Types(), token)
	if err != nil {
		return told, err
	}
	return explain.GoType(described, field)
}

// refuseGoImport answers `purlin import` for a type that is written in Go, whose code it could not print.
func refuseGoImport(typeName, id string) error {
	if !isGoType(typeName) {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s is written in Go, so it is imported by the program", typeName),
		Next:  fmt.Sprintf("declare the resource with the option purlin.Import(%q), then run `purlin up`", id),
	}
}
