package doctor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

func (e *exam) checkGoogle(ctx context.Context) Finding {
	if e.Sandbox {
		return ok("the sandbox's emulator is built in, and needs no credentials")
	}
	uses := signs{schema.Google, []string{"/gen/google/", "/pulumi-google-native/"}, []string{"NewGoogleProvider(", ".NewProvider("}}
	return e.need(uses).check(func() Finding {
		f, err := bounded(ctx, func() (Finding, error) { return e.askGoogle(ctx) })
		switch {
		case err == nil:
			return f
		case e.Getenv("PURLIN_GOOGLE_ENDPOINT") != "":
			return broken(err, "start `purlin emulator` at PURLIN_GOOGLE_ENDPOINT, or unset that")
		}
		return broken(err, "check the network and HTTPS_PROXY, or use --sandbox, which needs no account")
	})
}

// askGoogle reads the default project, since only Google can tell whether a token is good.
func (e *exam) askGoogle(ctx context.Context) (Finding, error) {
	host, err := e.connectGoogle()
	if err != nil {
		return Finding{}, err
	}
	id, path := host.Default("project").Text(), "projects:search"
	if id != "" {
		path = "projects/" + url.PathEscape(id)
	}
	_, err = host.Client().Do(ctx, transport.Request{Verb: http.MethodGet, URL: "https://cloudresourcemanager.googleapis.com/v3/" + path})
	answer := "Google accepts your credentials"
	if endpoint := host.Client().Endpoint; endpoint != "" {
		answer = "the emulator at " + endpoint + " answers"
	}
	// These come only once the credentials have been accepted. The emulator has no search.
	authenticated := []int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusNotImplemented}
	switch code := transport.Code(err); {
	case code == http.StatusUnauthorized:
		return broken(errors.New("Google refuses your credentials"),
			"renew GOOGLE_OAUTH_ACCESS_TOKEN or GOOGLE_CREDENTIALS if one is set, or else run `gcloud auth application-default login`"), nil
	case err != nil && !slices.Contains(authenticated, code):
		return Finding{}, err
	case id == "":
		return note(answer+", but there is no default project", "run `purlin config set google:project ID` or set GOOGLE_PROJECT, unless each resource names its own"), nil
	case err != nil && host.Client().Endpoint == "": // an identity may manage resources, and yet not read their project
		return note(fmt.Sprintf("%s, but does not show the project %s: %v", answer, id, err), "check the project's id, and your roles in it"), nil
	}
	return ok("%s; the default project is %s", answer, id), nil
}

func (e *exam) connectGoogle() (google.Host, error) {
	settings, err := e.googleSettings()
	if err != nil {
		return google.Host{}, err
	}
	options := google.Options{Getenv: e.Getenv, Transport: e.Transport, FindCredentials: e.FindCredentials}
	if e.Debug != nil {
		var scrubber secrets.Scrubber
		scrubber.Learn(settings.Value())
		options.Log = &httplog.Log{Print: e.Debug, Scrub: scrubber.Scrub}
	}
	return google.NewHosts(options)(provider.Config{Settings: settings, ReadOnly: true})
}

// googleSettings returns those of the default provider, without their prefix.
func (e *exam) googleSettings() (value.Object, error) {
	settings := value.Object{}
	if e.w == nil {
		return settings, nil
	}
	for _, prefix := range schema.ConfigPrefixes(schema.Google) {
		all, err := e.w.Config(func(key string) bool { return strings.HasPrefix(key, prefix) })
		if err != nil {
			return nil, err
		}
		for key, setting := range all {
			// Pulumi's provider has further settings, which a run drops and which say nothing of identity.
			if name, found := strings.CutPrefix(key, prefix); found && (e.w.Project.GuestFile == "" || identifies(name)) {
				settings[name] = setting
			}
		}
	}
	return settings, nil
}

func identifies(setting string) bool {
	return slices.Contains([]string{"project", "accessToken", "credentials", "impersonateServiceAccount", "quotaProject"}, setting)
}
