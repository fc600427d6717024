package binding

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// Invoke declares a call of a data source. R has a tagged purlin.Output for each of its results. Args is as for [New].
func Invoke[R any](ctx *purlin.Context, token string, args any, opts []purlin.Option) (*R, error) {
	r := new(R)
	if err := (*sdk.Context)(ctx).Invoke(token, args, sdk.Gather(opts), r); err != nil {
		return nil, err
	}
	return r, nil
}

// NewProvider declares an explicit provider of a package, such as tofu:hashicorp/tls. Args is as for [New].
func NewProvider(ctx *purlin.Context, pkg, name string, args any, opts []purlin.Option) (*purlin.ProviderResource, error) {
	r := new(purlin.ProviderResource)
	if err := declare(ctx, sdk.Declaration{Kind: wire.Provider, Token: sdk.ProviderType + pkg, Name: name, Args: args}, opts, r); err != nil {
		return nil, err
	}
	return r, nil
}
