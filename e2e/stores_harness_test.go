//go:build unix

package e2e

import (
	"maps"
	"testing"

	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

// settings are environment variables.
type settings = map[string]string

// place is an empty store, and the ways to it.
type place struct {
	normal settings
	// brief shortens the lease, for a run that is to be cut off. A file lock has none.
	brief settings
	// reader has read access only. A file's owner always has more.
	reader settings
	// restart crashes the store's server and starts it again, if it has one.
	restart func()
}

// onEachStore runs a test on each kind of store, giving each its own number.
func onEachStore(t *testing.T, test func(t *testing.T, at place, number uint64)) {
	for number, kind := range []struct {
		name  string
		start func(*testing.T) place
	}{{"SQLite", inSQLite}, {"PostgreSQL", inPostgres}, {"GCS", inGCS}} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			test(t, kind.start(t), uint64(number))
		})
	}
}

func inSQLite(*testing.T) place { return place{} }

func inPostgres(t *testing.T) place {
	server := postgrestest.Start(t)
	return place{
		normal:  settings{"PURLIN_STATE": server.URL()},
		brief:   settings{"PURLIN_STATE": server.URL() + "&lease=3s"},
		reader:  settings{"PURLIN_STATE": postgrestest.Reader(t, server.URL())},
		restart: server.Restart,
	}
}

func inGCS(t *testing.T) place {
	const url = "gs://" + gcstest.Bucket + "/team"
	return place{
		normal: settings{"PURLIN_STATE": url, "STORAGE_EMULATOR_HOST": gcstest.Start(t, gcstest.Options{}).URL()},
		brief:  settings{"PURLIN_STATE": url + "?lease=3s"},
		reader: settings{"GOOGLE_OAUTH_ACCESS_TOKEN": gcstest.ReadOnlyToken},
	}
}

// with returns the project as a run with other settings sees it.
func (p *project) with(changes settings) *project {
	other := *p
	other.env = maps.Clone(p.env)
	maps.Copy(other.env, changes)
	return &other
}

// remembered returns all that the store says of the stack.
func (p *project) remembered() string {
	p.t.Helper()
	return p.ok("state", "export").stdout + p.ok("history", "--json").stdout
}
