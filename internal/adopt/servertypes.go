package adopt

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// AddServerTypes gives the project those types of an estate that only a server describes, such as a cluster's
// custom kinds. The objects of a type that it does not describe are left out.
func (c *Code) AddServerTypes(ctx context.Context, estate *Estate) error {
	schemas, err := c.w.Schemas()
	if err != nil {
		return err
	}
	request, failures := c.Types(), map[string]error{}
	for _, found := range estate.Objects {
		entry := c.w.Packages.Registry.Find(goal.PackageOf(found.Token))
		if _, asked := failures[found.Token]; asked || entry == nil || entry.Types.Server == nil {
			continue
		}
		failures[found.Token] = nil
		if _, _, err := schemas.Resource(found.Token); !errors.Is(err, catalog.ErrUnknownType) {
			continue
		}
		settings, err := c.settingsOf(entry, estate, found.Provider)
		if err != nil {
			return err
		}
		apis, tokens, err := entry.Types.Server.Read(ctx, c.w.Packages.Env(entry), settings, []string{found.Token})
		if failures[found.Token] = err; err == nil {
			request.From, request.Types = withAPIs(request.From, apis), append(request.Types, tokens...)
		}
	}
	estate.Objects = slices.DeleteFunc(estate.Objects, func(found Found) bool {
		if err := failures[found.Token]; err != nil {
			reason := "its type is unknown: " + strings.Join(strings.Fields(err.Error()), " ")
			estate.LeftOut = append(estate.LeftOut, LeftOut{Address: found.Address, Type: found.Token, Reason: reason})
		}
		return failures[found.Token] != nil
	})
	if len(request.Types) == 0 {
		return ctx.Err()
	}
	_, err = gen.Add(ctx, request)
	return err
}

// withAPIs adds the APIs that are new.
func withAPIs(known, more []*schema.API) []*schema.API {
	for _, api := range more {
		if !slices.ContainsFunc(known, func(other *schema.API) bool { return other.Module() == api.Module() }) {
			known = append(known, api)
		}
	}
	return known
}

// settingsOf returns the settings of one of an estate's providers, or with no name of the default one as the adoption will set it up.
func (c *Code) settingsOf(entry *registry.Entry, estate *Estate, name string) (value.Object, error) {
	if i := slices.IndexFunc(estate.Providers, func(p Provider) bool { return p.Name == name }); i >= 0 {
		return estate.Providers[i].Settings, nil
	}
	own, err := c.w.Settings.OfProvider(entry)
	settings := goal.Settings(estate.Settings, entry.Settings.Prefixes).Clone()
	maps.Copy(settings, own)
	return settings, err
}
