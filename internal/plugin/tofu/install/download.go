package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// zipName is the cache's entry for the zip with a zh: hash. The zip is kept, since a lock file may know no other hash.
func zipName(zh string) string { return "tofu-" + strings.TrimPrefix(zh, "zh:") + ".zip" }

// cached finds a pinned build in the cache. One that is damaged counts as missing.
func (in *installer) cached() (build, bool) {
	if in.cache == "" {
		return build{}, false
	}
	for _, hash := range in.pinned.Hashes[in.Platform] {
		name := unpackedName(hash)
		if strings.HasPrefix(hash, "zh:") {
			name = zipName(hash)
		}
		found, err := readBuild(in.cache, in.cache.Path(name))
		if err == nil && slices.Contains(found.hashes(), hash) {
			return found, true
		}
	}
	return build{}, false
}

func (in *installer) fromRegistry(ctx context.Context) (Provider, error) {
	source, err := discover(ctx, in.Getenv(RegistryVariable))
	if err != nil {
		return Provider{}, err
	}
	if in.pinned.Version == "" {
		versions, err := source.versions(ctx, in.address)
		if err != nil {
			return Provider{}, err
		}
		if in.version, err = choose(in.address, in.version, versions, source.String()); err != nil {
			return Provider{}, err
		}
	}
	offer, err := source.release(ctx, in.address, in.version, in.Platform)
	if err != nil {
		return Provider{}, err
	}
	hashes, err := in.signedHashes(ctx, source, offer)
	if err != nil {
		return Provider{}, err
	}
	ours, err := in.download(ctx, source, offer)
	if err != nil {
		return Provider{}, err
	}
	provider, err := in.open(ctx, ours, source.String())
	if err != nil {
		return Provider{}, err
	}
	hashes.add(in.Platform, ours.h1)
	provider.hashes = hashes
	return provider, nil
}

// signedHashes returns the hashes of every platform, which the provider's author has signed.
func (in *installer) signedHashes(ctx context.Context, source registry, offer release) (platforms, error) {
	sums, err := source.linked(ctx, offer, offer.SumsURL)
	if err != nil {
		return nil, err
	}
	hashes, err := offer.hashes(sums, in.version, in.Platform)
	if err != nil {
		return nil, in.distrust(source, err)
	}
	if len(offer.SigningKeys.Keys) == 0 {
		return hashes, in.allowUnsigned(source)
	}
	signature, err := source.linked(ctx, offer, offer.SignatureURL)
	if err != nil {
		return nil, fmt.Errorf("its signature cannot be had: %w", err)
	}
	if err := checkSignature(offer.SigningKeys.Keys, sums, signature); err != nil {
		return nil, in.distrust(source, fmt.Errorf("the signature of its SHA256SUMS is not valid: %w", err))
	}
	return hashes, nil
}

// allowUnsigned asks for the user's word once. From then on the lock file vouches for the provider, to the whole team.
func (in *installer) allowUnsigned(source registry) error {
	if len(in.pinned.Hashes[in.Platform]) > 0 {
		return nil
	}
	for allowed := range strings.SplitSeq(in.Getenv(UnsignedVariable), ",") {
		if strings.EqualFold(strings.TrimSpace(allowed), in.address.String()) {
			return nil
		}
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s has no signing key for %s, so nothing shows who built it", source, in.address),
		Next:  fmt.Sprintf("if you trust it, run this once with %s=%s, and %s will pin it", UnsignedVariable, in.address, LockFile),
	}
}

func (in *installer) distrust(source registry, cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("%s %s from %s was refused: %w", in.address, in.version, source, cause),
		Next:  "try again; if it stays so, tell the provider's authors and choose another version",
	}
}

func (in *installer) download(ctx context.Context, source registry, offer release) (build, error) {
	from, err := offer.base.Parse(offer.DownloadURL)
	if err != nil {
		return build{}, err
	}
	check := func(path string) error {
		zh, err := hashFile(in.cache, path)
		if err == nil && zh != offer.zh() {
			return in.distrust(source, errors.New("the download does not match its hash in SHA256SUMS"))
		}
		return err
	}
	err = in.cache.Fill(ctx, zipName(offer.zh()), check, func(path string) error {
		in.Progress(fmt.Sprintf("downloading %s %s from %s", in.address, in.version, source))
		return source.client.File(ctx, from, path, maxBytes)
	})
	if err != nil {
		return build{}, err
	}
	found, err := readBuild(in.cache, in.cache.Path(zipName(offer.zh())))
	if err == nil && found.zh != offer.zh() {
		return build{}, errors.New("its zip changed in the cache")
	}
	return found, err
}
