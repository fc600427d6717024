package install

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/fetch"
)

const maxDocumentBytes = 16 << 20

// registry speaks version 1 of the provider registry protocol.
type registry struct {
	client    fetch.Client
	providers *url.URL
}

// discover asks a registry, named by its host or URL, where it serves providers.
func discover(ctx context.Context, name string) (registry, error) {
	name = cmp.Or(name, defaultRegistry)
	if !strings.Contains(name, "://") {
		name = "https://" + name
	}
	origin, err := url.Parse(name)
	if err != nil || origin.Host == "" {
		return registry{}, &diag.Error{Cause: errors.New(RegistryVariable + " is not a host or a URL"), Next: "correct it, or unset it"}
	}
	r := registry{client: fetch.Client{Origin: origin}}
	var services struct {
		Providers string `json:"providers.v1"`
	}
	discovery := origin.ResolveReference(&url.URL{Path: path.Join("/", origin.Path, ".well-known/terraform.json")})
	base, err := r.read(ctx, discovery, &services)
	if err != nil {
		return registry{}, err
	}
	if services.Providers == "" {
		return registry{}, fmt.Errorf("%s is not a registry of providers", origin.Host)
	}
	r.providers, err = base.Parse(services.Providers)
	return r, err
}

func (r registry) String() string { return "the registry " + r.client.Origin.Host }

// read decodes a document, and returns the address to which its links are relative.
func (r registry) read(ctx context.Context, from *url.URL, into any) (*url.URL, error) {
	text, base, err := r.client.Bytes(ctx, from, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return nil, fmt.Errorf("the answer of %s to %s is not a registry's: %w", from.Host, from.EscapedPath(), err)
	}
	return base, nil
}

func (r registry) versions(ctx context.Context, address Address) ([]string, error) {
	var listed struct{ Versions []struct{ Version string } }
	_, err := r.read(ctx, r.providers.JoinPath(address.Namespace, address.Name, "versions"), &listed)
	if errors.Is(err, fetch.ErrNotFound) {
		return nil, &diag.Error{Cause: fmt.Errorf("%s has no provider %s", r, address), Next: "check its namespace and name"}
	}
	var versions []string
	for _, entry := range listed.Versions {
		versions = append(versions, entry.Version)
	}
	return versions, err
}

// release is what a registry says of one version for one platform.
type release struct {
	Filename     string `json:"filename"`
	DownloadURL  string `json:"download_url"`
	Shasum       string `json:"shasum"`
	SumsURL      string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	SigningKeys  struct {
		Keys []signingKey `json:"gpg_public_keys"`
	} `json:"signing_keys"`
	// Packages has the hashes of each platform, h1: among them. Not every registry sends it.
	Packages map[string]struct{ Hashes []string } `json:"packages"`

	base *url.URL
}

type signingKey struct {
	Armor string `json:"ascii_armor"`
}

func (r registry) release(ctx context.Context, address Address, version, platform string) (release, error) {
	system, processor, _ := strings.Cut(platform, "_")
	var found release
	base, err := r.read(ctx, r.providers.JoinPath(address.Namespace, address.Name, version, "download", system, processor), &found)
	if errors.Is(err, fetch.ErrNotFound) {
		return release{}, &diag.Error{Cause: fmt.Errorf("%s has no build of %s %s for %s", r, address, version, platform),
			Next: "choose another version, or put a build in the folder that " + MirrorVariable + " names"}
	}
	found.base = base
	return found, err
}

// linked returns a small file that a release links to.
func (r registry) linked(ctx context.Context, from release, link string) ([]byte, error) {
	address, err := from.base.Parse(link)
	if err != nil {
		return nil, err
	}
	content, _, err := r.client.Bytes(ctx, address, maxDocumentBytes)
	return content, err
}
