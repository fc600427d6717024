package custom_test

import (
	"context"
	"testing"

	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/custom"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/value"
)

func open(ctx context.Context, config provider.Config) (provider.Provider, error) {
	config.Run.Host = &provider.Host{
		Config:  func() (value.Object, error) { return nil, nil },
		Conceal: func(value.Value) {}, ShowPrinted: func(provider.Caution) {},
	}
	return custom.New(program.InlineHandlers, func(string) error { return nil })(ctx, config)
}

func TestContractOfATypeNamedByItsInputs(t *testing.T) {
	resetService(t)
	inputs := value.Object{"zone": value.String("a/b"), "name": value.String("www"), "value": value.String("One")}
	providertest.Run(t, providertest.Subject{
		Open: open, Token: "go:test:Record", Inputs: inputs, Field: value.Keys("value"),
		Updated:  inputs.With(value.Keys("value"), value.String("Two")),
		Replaced: inputs.With(value.Keys("kind"), value.String("TXT")),
		Invalid:  inputs.With(value.Keys("name"), value.Value{}),
		Drift: func(provider.Object) error {
			tamper("a/b/www", func(o *object) { o.ttl = 1 })
			return nil
		},
	})
}

func TestContractOfATypeNamedByItsService(t *testing.T) {
	resetService(t)
	providertest.Run(t, providertest.Subject{
		Open: open, Token: "go:test:Tagged", Field: value.Keys("title"),
		Inputs: value.Object{"title": value.String("one")}, Replaced: value.Object{"title": value.String("two")},
	})
}
