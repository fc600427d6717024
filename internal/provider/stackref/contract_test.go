package stackref_test

import (
	"context"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/provider/stackref"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestContract(t *testing.T) {
	open := stackref.New(func(context.Context, string, string) (value.Object, error) {
		return value.Object{"host": value.String("db")}, nil
	})
	providertest.Run(t, providertest.Subject{Open: open, Token: goal.StackReference, Existing: "prod"})
	providertest.Run(t, providertest.Subject{Open: open, Token: goal.StackOutput, Existing: `"prod"host`})
}
