package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// statementError is the driver's error for a statement.
type statementError struct{ error }

func (e *statementError) Unwrap() error { return e.error }

// code returns the server's SQLSTATE for an error, if the server sent it.
func code(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// The SQLSTATE codes, and classes of them, that have advice of their own.
const (
	readOnlyServer = "25006"
	classSignIn    = "28"
	noDatabase     = "3D000"
	notPermitted   = "42501"
	noColumn       = "42703"
	noTable        = "42P01"
	classExhausted = "53"
	corruptData    = "XX001"
	corruptIndex   = "XX002"
	checkTheServer = "check that the server is running, and the URL's host, port and sslmode"
	checkAndRetry  = "check the server, and run the command again"
)

// explain words an error from the driver, and passes on any other.
func (s *Store) explain(err error) error {
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return s.explainConnect(failure.Unwrap()) // the outer error carries the password
	}
	failure, ok := errors.AsType[*statementError](err)
	if !ok {
		return err
	}
	next := checkAndRetry
	switch code := code(err); {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case code == noTable, code == noColumn, code == corruptData, code == corruptIndex:
		return state.Corrupt(s.where, failure.error)
	case code == notPermitted:
		next = "grant the role USAGE on the schema purlin, and SELECT on its tables"
	case strings.HasPrefix(code, classExhausted):
		next = "give the server more disk or memory, and run the command again"
	}
	return &diag.Error{Cause: fmt.Errorf("the state in %s: %w", s.where, failure.error), Next: next}
}

func (s *Store) explainConnect(err error) error {
	next := checkTheServer
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		err = refusal // without the attempts before it
	}
	switch code := code(err); {
	case errors.Is(err, context.Canceled):
		return context.Canceled
	case strings.HasPrefix(code, classSignIn):
		next = "check the user and the password, which may be in the URL, PGPASSWORD or ~/.pgpass, and that the server admits this machine"
	case code == noDatabase:
		next = "correct the database's name in the URL, or create it; Purlin makes only its own schema"
	case code == notPermitted:
		next = "grant the role CONNECT on the database"
	case strings.HasPrefix(code, classExhausted):
		next = "wait for other runs to end, or let the server take more connections; a run uses two"
	}
	// The driver gives a line for each attempt, and they are mostly alike.
	lines := strings.Split(err.Error(), "\n")
	return &diag.Error{Cause: fmt.Errorf("cannot connect to the state in %s: %s", s.where, lines[len(lines)-1]), Next: next}
}

// explainWrite is explain for an error on the way to a write.
func (s *Store) explainWrite(err error) error {
	failure, ok := errors.AsType[*statementError](err)
	isReadOnly := code(err) == notPermitted || code(err) == readOnlyServer
	if !ok || !isReadOnly {
		return s.explain(err)
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s: %w: %w", s.where, state.ErrReadOnly, failure.error),
		Next: "use the primary server, and a role with SELECT, INSERT, UPDATE and DELETE on the tables of the schema purlin; " +
			"the first write also needs CREATE on the database or on that schema",
	}
}
