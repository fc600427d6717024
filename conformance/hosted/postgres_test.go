package hosted

import (
	"bytes"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

func TestRolesAndDatabases(t *testing.T) {
	const types = "tofu:cyrilgdn/postgresql:"
	server := postgrestest.Start(t)
	sql := func(statement string) []string { return postgrestest.Exec(t, server.URL(), statement) }
	finds := func(query string, want ...string) {
		t.Helper()
		if got := sql(query); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	logsIn := func(password string) {
		t.Helper()
		url := strings.Replace(server.URL(), "admin:"+postgrestest.Password, "app:"+password, 1)
		if got := postgrestest.Exec(t, url, "SELECT current_user"); got[0] != "app" {
			t.Errorf("logged in as %s", got)
		}
	}
	u := newUser(t, "postgres", "", tofutest.PostgreSQL)
	u.run(0, "add", types+"Role", types+"Database")
	u.configure(tofutest.PostgreSQL, postgresSettings(t, server))

	u.does(plan.Summary{Create: 2}, "up")
	finds("SELECT datdba::regrole FROM pg_database WHERE datname = 'orders'", "app")
	logsIn("hush-hush-1")
	u.does(plan.Summary{Same: 2}, "preview")
	u.says(u.run(0, "output"), "orders", "[secret]")

	t.Log("An update")
	u.edit("hush-hush-1", "hush-hush-2")
	u.does(plan.Summary{Update: 1, Same: 1}, "up")
	logsIn("hush-hush-2")

	t.Log("Drift, in a field that the program sets and in one that it leaves to its default")
	sql("ALTER ROLE app NOLOGIN CREATEDB; REVOKE pg_monitor FROM app")
	u.says(u.run(2, "preview", "--expect-no-changes"), "login", "create_database", "pg_monitor")
	u.does(plan.Summary{Update: 1, Same: 1}, "up")
	finds("SELECT rolcanlogin AND NOT rolcreatedb AND pg_has_role('app', 'pg_monitor', 'member') FROM pg_roles WHERE rolname = 'app'", "t")
	sql("DROP DATABASE orders")
	u.says(u.run(1, "up", "--yes"), "vanished")
	u.does(plan.Summary{Create: 1, Same: 1}, "up", "--allow-data-loss", "orders")

	t.Log("Imports, whose printed code plans nothing")
	sql("CREATE ROLE reports NOINHERIT CONNECTION LIMIT 3 IN ROLE pg_read_all_data")
	sql("CREATE DATABASE archive CONNECTION LIMIT 0")
	u.adopt(types+"Role", "reports", "reports")
	u.adopt(types+"Database", "archive", "archive")
	u.does(plan.Summary{Same: 4}, "up")
	u.says(u.run(1, "import", types+"Role", "nobody", "nobody"), "nobody")
	sql("ALTER DATABASE archive CONNECTION LIMIT 9")
	u.does(plan.Summary{Update: 1, Same: 3}, "up")
	finds("SELECT datconnlimit FROM pg_database WHERE datname = 'archive'", "0")

	t.Log("A replacement, which needs consent")
	u.edit(`Encoding: purlin.String("UTF8")`, `Encoding: purlin.String("SQL_ASCII")`)
	const encoding = "SELECT pg_encoding_to_char(encoding) FROM pg_database WHERE datname = 'orders'"
	u.says(u.run(1, "up", "--yes"), "--allow-data-loss")
	finds(encoding, "UTF8")
	u.does(plan.Summary{Replace: 1, Same: 3}, "up", "--allow-data-loss", "orders")
	finds(encoding, "SQL_ASCII")

	wantNoneInClear(t, u.Dir, secret, postgrestest.Password)
	u.does(plan.Summary{Delete: 4}, "destroy")
	finds("SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_'", "admin")
	finds("SELECT datname FROM pg_database WHERE NOT datistemplate", "postgres")
}

// wantNoneInClear searches the state and the settings.
func wantNoneInClear(t *testing.T, project string, secrets ...string) {
	files := os.DirFS(project)
	searched := 0
	check(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.Contains(entry.Name(), ".db") && !strings.HasSuffix(path, ".yaml") {
			return err
		}
		data, err := fs.ReadFile(files, path)
		for _, text := range secrets {
			if bytes.Contains(data, []byte(text)) {
				t.Errorf("%s holds %q", path, text)
			}
		}
		searched++
		return err
	}))
	if searched < 3 {
		t.Errorf("only %d files were searched", searched)
	}
}
