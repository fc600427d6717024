package googleentry

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

func doctor(find credentials.Finder) *registry.Doctor {
	return &registry.Doctor{
		Check:        "google",
		Imports:      []string{"/pulumi-google-native/"},
		Constructors: []string{"NewGoogleProvider(", ".NewProvider("},
		InSandbox:    "the sandbox's emulator is built in, and needs no credentials",
		Run: func(ctx context.Context, env registry.Env, settings value.Object) (registry.Health, error) {
			options := Options(env)
			options.FindCredentials = find
			host, err := google.NewHosts(options)(provider.Config{Settings: settings, ReadOnly: true})
			if err != nil {
				return registry.Health{}, err
			}
			return readProject(ctx, host)
		},
		Advice: func(env registry.Env) string {
			if env.Getenv(endpointVariable) != "" {
				return "start `purlin emulator` at PURLIN_GOOGLE_ENDPOINT, or unset that"
			}
			return "check the network and HTTPS_PROXY, or use --sandbox, which needs no account"
		},
	}
}

// readProject reads the default project, since only Google can tell whether a token is good.
func readProject(ctx context.Context, host google.Host) (registry.Health, error) {
	id, path := host.Default("project").Text(), "projects:search"
	if id != "" {
		path = "projects/" + url.PathEscape(id)
	}
	_, err := host.Client().Do(ctx, transport.Request{Verb: http.MethodGet, URL: "https://cloudresourcemanager.googleapis.com/v3/" + path})
	answer := "Google accepts your credentials"
	if endpoint := host.Client().Endpoint; endpoint != "" {
		answer = "the emulator at " + endpoint + " answers"
	}
	// These come only once the credentials have been accepted. The emulator has no search.
	authenticated := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusNotImplemented}
	switch code := transport.Code(err); {
	case code == http.StatusUnauthorized:
		return registry.Health{}, &diag.Error{
			Cause: errors.New("Google refuses your credentials"),
			Next:  "renew GOOGLE_OAUTH_ACCESS_TOKEN or GOOGLE_CREDENTIALS if one is set, or else run `gcloud auth application-default login`",
		}
	case err != nil && !slices.Contains(authenticated, code):
		return registry.Health{}, err
	case id == "":
		return registry.Health{
			Message: answer + ", but there is no default project",
			Next:    "run `purlin config set google:project ID` or set GOOGLE_PROJECT, unless each resource names its own",
		}, nil
	case err != nil && host.Client().Endpoint == "": // an identity may manage resources, and yet not read their project
		return registry.Health{
			Message: fmt.Sprintf("%s, but does not show the project %s: %v", answer, id, err),
			Next:    "check the project's id, and your roles in it",
		}, nil
	}
	return registry.Health{Message: answer + "; the default project is " + id}, nil
}
