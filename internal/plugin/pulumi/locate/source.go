package locate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/fetch"
)

const (
	pulumiOnGitHub = "github://api.github.com/pulumi"
	pulumiServer   = "https://get.pulumi.com/releases/plugins"
	overrides      = "PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES"
)

// source is a place that has a plugin's releases.
type source interface {
	// save writes one file of a release.
	save(ctx context.Context, version, name, file string) error
	// latest returns the tag of the newest release.
	latest(ctx context.Context) (string, error)
}

// sourcesOf returns the places to try, in Pulumi's order.
func sourcesOf(want Request) ([]source, error) {
	usual := withRepository(cmp.Or(want.DownloadURL, pulumiOnGitHub), want.Name)
	first, err := overridden(usual)
	if err != nil {
		return nil, err
	}
	addresses := []string{first}
	if want.DownloadURL == "" && first == usual {
		second, _ := overridden(pulumiServer) // the variable has just been read without error
		addresses = append(addresses, second)
	}
	var sources []source
	for _, address := range addresses {
		more, err := sourcesAt(withRepository(address, want.Name), want)
		if err != nil {
			return nil, err
		}
		sources = append(sources, more...)
	}
	return sources, nil
}

// withRepository completes github://HOST/OWNER.
func withRepository(address, plugin string) string {
	address = strings.TrimSuffix(address, "/")
	if rest, ok := strings.CutPrefix(address, "github://"); ok && strings.Count(rest, "/") == 1 {
		return address + "/pulumi-" + plugin
	}
	return address
}

// overridden applies the first PATTERN=URL that matches. Its URL may hold $1 and ${group}.
func overridden(address string) (string, error) {
	result, matched := address, false
	for rule := range strings.FieldsFuncSeq(os.Getenv(overrides), func(r rune) bool { return r == ',' }) {
		text, target, _ := strings.Cut(rule, "=")
		pattern, err := regexp.Compile(text)
		if err != nil || text == "" || target == "" {
			return "", &diag.Error{Field: overrides, Cause: errors.New("it cannot be read"), Next: "write it as REGEXP=URL,REGEXP=URL"}
		}
		groups := pattern.FindStringSubmatch(address)
		if groups == nil || matched {
			continue
		}
		var pairs []string
		for i, name := range slices.Backward(pattern.SubexpNames()) { // $10 before $1
			pairs = append(pairs, "$"+strconv.Itoa(i), groups[i], "${"+name+"}", groups[i])
		}
		result, matched = strings.NewReplacer(pairs...).Replace(target), true
	}
	return result, nil
}

func sourcesAt(address string, want Request) ([]source, error) {
	at, err := url.Parse(strings.NewReplacer(
		"${NAME}", want.Name, "${VERSION}", url.QueryEscape(want.Version), "${OS}", runtime.GOOS, "${ARCH}", runtime.GOARCH,
	).Replace(address))
	if err != nil {
		at = &url.URL{} // the error would repeat a password
	}
	path := strings.Trim(at.Path, "/")
	api := &url.URL{Scheme: "https", Host: at.Host, Path: "/"}
	switch {
	case at.Scheme == "https", at.Scheme == "http":
		return []source{webServer{at}}, nil
	case at.Scheme == "git":
		return nil, fromGit(want.Name)
	case at.Scheme == "gitlab" && path != "" && !strings.Contains(path, "/"):
		return []source{gitLab{api.JoinPath("api/v4/projects", path, "releases")}}, nil
	case at.Scheme == "github" && strings.Count(path, "/") == 1:
		sources := []source{gitHub{api.JoinPath("repos", path, "releases")}}
		if strings.HasPrefix(address, pulumiOnGitHub+"/") { // these are public, and the API has a low limit on calls
			direct := &url.URL{Scheme: "https", Host: "github.com", Path: "/" + path + "/releases/download/v" + want.Version}
			sources = slices.Insert(sources, 0, source(webServer{direct}))
		}
		return sources, nil
	}
	return nil, &diag.Error{
		Field: "pluginDownloadURL",
		Cause: fmt.Errorf("that of plugin %s has no form that is known", want.Name),
		Next:  "write it as https://HOST/PATH, github://HOST/OWNER/REPOSITORY or gitlab://HOST/PROJECT",
	}
}

func latest(ctx context.Context, want Request) (string, error) {
	sources, err := sourcesOf(want)
	if err != nil {
		return "", err
	}
	cause := errNoLatest
	for _, from := range sources {
		tag, err := from.latest(ctx)
		switch version := strings.TrimPrefix(tag, "v"); {
		case isVersion(version):
			return version, nil
		case err == nil:
			cause = fmt.Errorf("the tag %q is not a version", tag)
		case !errors.Is(err, errNoLatest):
			cause = err
		}
	}
	return "", &diag.Error{
		Cause: fmt.Errorf("plugin %s is not installed, and its latest version cannot be found: %w", want.Name, cause),
		Next:  "check the package's name, or give the resource the option `version`",
	}
}

// webServer has the files of every release in one folder.
type webServer struct{ at *url.URL }

var errNoLatest = errors.New("a plain server does not say which that is")

func (webServer) latest(context.Context) (string, error) { return "", errNoLatest }

func (w webServer) save(ctx context.Context, _, name, file string) error {
	return fetch.Client{Origin: w.at}.File(ctx, w.at.JoinPath(url.QueryEscape(name)), file, maxBytes)
}

// release is what both GitHub and GitLab say of one.
type release struct {
	Tag string `json:"tag_name"`
}

// forge is the API of GitHub or GitLab, with the Authorization that it is sent.
type forge struct {
	origin        *url.URL
	scheme, token string
}

// call tries again without a token that is turned down, as a CI job's may be for another repository.
func (f forge) call(to *url.URL, accept string, do func(fetch.Client) error) error {
	client := fetch.Client{Origin: f.origin, Header: http.Header{"Accept": {accept}}}
	if f.token != "" && to.Host == f.origin.Host {
		client.Header.Set("Authorization", f.scheme+" "+f.token)
		if err := do(client); !errors.Is(err, fetch.ErrDenied) && !errors.Is(err, fetch.ErrUnauthorized) {
			return err
		}
		client.Header.Del("Authorization")
	}
	return do(client)
}

func (f forge) read(ctx context.Context, from *url.URL, into any) error {
	return f.call(from, "application/json", func(client fetch.Client) error {
		text, _, err := client.Bytes(ctx, from, maxDocument)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, into)
	})
}

func (f forge) save(ctx context.Context, from *url.URL, file string) error {
	return f.call(from, "application/octet-stream", func(client fetch.Client) error {
		_ = os.Remove(file) // left by the try before
		return client.File(ctx, from, file, maxBytes)
	})
}

type gitHub struct{ releases *url.URL }

func (g gitHub) api() forge { return forge{g.releases, "token", os.Getenv("GITHUB_TOKEN")} }

func (g gitHub) latest(ctx context.Context) (string, error) {
	var newest release
	err := g.api().read(ctx, g.releases.JoinPath("latest"), &newest)
	return newest.Tag, err
}

func (g gitHub) save(ctx context.Context, version, name, file string) error {
	var tagged struct{ Assets []struct{ Name, URL string } }
	if err := g.api().read(ctx, g.releases.JoinPath("tags", "v"+version), &tagged); err != nil {
		return err
	}
	for _, asset := range tagged.Assets {
		if from, err := url.Parse(asset.URL); asset.Name == name && err == nil {
			return g.api().save(ctx, from, file)
		}
	}
	return fmt.Errorf("%s in the release on %s: %w", name, g.releases.Host, fetch.ErrNotFound)
}

type gitLab struct{ releases *url.URL }

func (g gitLab) api() forge { return forge{g.releases, "Bearer", os.Getenv("GITLAB_TOKEN")} }

func (g gitLab) latest(ctx context.Context) (string, error) {
	var newest release
	err := g.api().read(ctx, g.releases.JoinPath("permalink", "latest"), &newest)
	return newest.Tag, err
}

func (g gitLab) save(ctx context.Context, version, name, file string) error {
	return g.api().save(ctx, g.releases.JoinPath("v"+version, "downloads", name), file)
}
