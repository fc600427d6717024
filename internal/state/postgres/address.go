package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin-iac/purlin/internal/diag"
)

const (
	defaultLease   = 30 * time.Second
	connectTimeout = 15 * time.Second
)

// address is a parsed URL.
type address struct {
	config *pgconn.Config
	// where names the database in errors, without the password.
	where string
	// lease is how long the server keeps the lock of a holder that has gone silent.
	lease time.Duration
}

// parse never quotes a URL that it refuses, since any part of one may be a piece of the
// password. It also refuses one in which an unescaped password would be read as something
// else: in postgres://me:a/b@db, the driver would take "me" for the host.
func parse(url string) (address, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return address{}, badURL("it does not start with postgres://")
	}
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return address{}, badURL("it is unclear which @ comes before the host")
	}
	config, err := pgconn.ParseConfig(url)
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return address{}, badURL("a certificate, key or service file that it names cannot be read: " + unread.Err.Error())
	} else if err != nil {
		return address{}, badURL("its port, an escape or the value of a parameter is wrong, there or in a PG… environment variable")
	}
	if strings.ContainsAny(config.User, ":=") || strings.Contains(config.Host+config.Database, "=") {
		return address{}, badURL("a password or a parameter is in the place of the user, the host or the database")
	}
	a := address{config: config, lease: defaultLease}
	if err := a.takeParameters(); err != nil {
		return address{}, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	a.where = fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database)
	return a, nil
}

// takeParameters handles those that the driver would pass on to the server.
func (a *address) takeParameters() error {
	parameters := a.config.RuntimeParams
	if setting, ok := parameters["lease"]; ok {
		lease, err := time.ParseDuration(setting)
		if err != nil || lease < time.Second || lease > time.Hour {
			return badURL("its lease is not a duration from 1s to 1h")
		}
		a.lease = lease
		delete(parameters, "lease")
	}
	for name := range parameters {
		if !slices.Contains([]string{"application_name", "options", "timezone"}, name) {
			return badURL("it has an unknown parameter; the server's settings go in options")
		}
	}
	if parameters["application_name"] == "" {
		parameters["application_name"] = "purlin"
	}
	parameters["client_encoding"] = "UTF8"
	return nil
}

func badURL(why string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the state's PostgreSQL URL, which is not shown as it may hold a password, is not valid: %s", why),
		Next:  "write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=MODE, and percent-encode any of @ / ? # & % within a part",
	}
}
