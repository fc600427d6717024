package googlenative

import (
	"context"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	getClientConfig = schema.Google + ":authorization:getClientConfig"
	getClientToken  = schema.Google + ":authorization:getClientToken"
	getKubeconfig   = "getKubeconfig"
	// emulatorToken stands in for a token where calls go to a server that wants none.
	emulatorToken = "emulator"
)

// Invoke implements dialect.Dialect.
func (d *Dialect) Invoke(ctx context.Context, call dialect.Invocation) (value.Object, error) {
	host, err := d.host(call.Settings)
	if err != nil {
		return nil, err
	}
	switch call.Token {
	case getClientConfig:
		config := value.Object{}
		for name, arg := range map[string]string{"project": "project", "region": "location", "zone": "zone"} {
			config = config.With(value.Keys(name), host.Default(arg))
		}
		return config, nil
	case getClientToken:
		token, err := d.accessToken(ctx, call.Settings)
		return value.Object{"accessToken": token.Secret(), "tokenType": value.String("Bearer")}, err
	}
	parsed, _ := schema.ParseToken(call.Token)
	prefix, name := parsed.Package+":"+parsed.Module+":", parsed.Name
	if owner, ok := strings.CutSuffix(name, "/"+getKubeconfig); ok {
		if k, err := d.typeOf(prefix + owner); err == nil && k.resource.Lifecycle == schema.Cluster {
			return kubeconfigOf(call.Self), nil
		}
	} else if target, ok := strings.CutPrefix(name, "get"); ok {
		if k, ok := d.readBy(parsed.Module, target); ok {
			return k.get(ctx, host, call)
		}
	}
	return nil, unsupported("", "docs/types.md lists the types that Purlin leaves out, and why", "Purlin has no function %s", call.Token)
}

// kubeconfigOf is unknown until the cluster has an endpoint.
func kubeconfigOf(cluster value.Object) value.Object {
	if config := cluster["kubeconfig"]; !config.IsNull() {
		return value.Object{"kubeconfig": config}
	}
	return value.Object{"kubeconfig": value.Unknown()}
}

func (d *Dialect) accessToken(ctx context.Context, settings value.Object) (value.Value, error) {
	if d.options.Sandbox {
		return value.String(emulatorToken), nil
	}
	own, _ := d.Settings(settings) // Invoke has seen to them
	host, err := google.NewHosts(d.options)(provider.Config{Settings: own, ReadOnly: true})
	switch {
	case err != nil:
		return value.Value{}, err
	case host.Offline():
		return value.Unknown(), nil
	case host.Client().Authorize == nil:
		return value.String(emulatorToken), nil
	}
	header := http.Header{}
	err = host.Client().Authorize(ctx, header)
	return value.String(strings.TrimPrefix(header.Get("Authorization"), "Bearer ")), err
}
