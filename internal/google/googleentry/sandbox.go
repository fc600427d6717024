package googleentry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// realisticVariable turns on the realistic mode of the sandbox's emulator.
const realisticVariable = "PURLIN_SANDBOX_REALISTIC"

func startEmulator(_ context.Context, site registry.Site) (registry.StandIn, error) {
	if site.Getenv == nil {
		site.Getenv = os.Getenv
	}
	setting := cmp.Or(site.Getenv(realisticVariable), "false")
	realistic, err := strconv.ParseBool(setting)
	if err != nil {
		return registry.StandIn{}, &diag.Error{Field: realisticVariable, Cause: fmt.Errorf("%q is not a boolean", setting), Next: "use 1 or 0"}
	}
	standIn, err := Serve(emulator.Options{DataDir: site.Dir, Schemas: site.Schemas, Realistic: realistic || site.Realistic})
	if err != nil {
		return standIn, fmt.Errorf("starting the sandbox's emulator: %w", err)
	}
	return standIn, nil
}

// Serve runs an emulator on a free loopback port until it is stopped.
func Serve(options emulator.Options) (registry.StandIn, error) {
	cloud, err := emulator.New(options)
	if err != nil {
		return registry.StandIn{}, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return registry.StandIn{}, errors.Join(err, cloud.Close())
	}
	server := &http.Server{Handler: cloud, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // should it fail, the provider's calls say so
	return registry.StandIn{
		Address: "http://" + listener.Addr().String(),
		Stop:    func() error { return errors.Join(server.Close(), cloud.Close()) },
		Find: func(_ context.Context, token schema.Token, id string, _ value.Value) (registry.Live, error) {
			return find(cloud, token, id)
		},
	}, nil
}

func find(cloud *emulator.Server, token schema.Token, id string) (registry.Live, error) {
	objects, err := cloud.Objects()
	if err != nil {
		return registry.Live{}, err
	}
	// The emulator's names are unescaped, but for a slash inside a segment.
	if unescaped, err := url.PathUnescape(strings.ReplaceAll(id, "%2F", "%252F")); err == nil {
		id = unescaped
	}
	api, _ := token.API()
	i := slices.IndexFunc(objects, func(o emulator.Object) bool { return o.API == api && strings.HasSuffix("/"+id, "/"+o.Name) })
	if i < 0 {
		return registry.Live{}, registry.ErrNoObject
	}
	data, err := json.Marshal(objects[i].Body)
	if err != nil {
		return registry.Live{}, err
	}
	body, err := value.ParseJSON(data)
	key := api + "/" + objects[i].Name
	return registry.Live{
		Body: body,
		Write: func(body value.Value, field string) error {
			return cloud.Edit(key, map[string]any{field: body.Get(field)})
		},
		Remove: func() error { return cloud.Remove(key) },
	}, err
}
