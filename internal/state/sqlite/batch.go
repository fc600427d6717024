package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"github.com/purlin-iac/purlin/internal/state"
)

// batch runs statements until one fails. The stack is each one's first argument.
type batch struct {
	*writer
	ctx   context.Context
	tx    *sql.Tx
	bound map[string]*sql.Stmt // the writer's statements, in tx
	err   error
}

func (b *batch) apply(e state.Entry) {
	if e.Meta != nil {
		b.exec("INSERT INTO stacks VALUES (?, 0, ?) ON CONFLICT (name) DO UPDATE SET meta = excluded.meta", b.encode(e.Meta))
	}
	for _, key := range e.Remove {
		b.exec("DELETE FROM records WHERE stack = ? AND key = ?", key)
	}
	for _, r := range e.Put {
		b.exec("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", r.Key, b.keep(appendRecord(b.body[:0], r)))
	}
	for _, key := range e.Close {
		b.exec("DELETE FROM intents WHERE stack = ? AND key = ?", key)
	}
	for _, intent := range e.Open {
		b.exec("INSERT OR REPLACE INTO intents VALUES (?, ?, ?)", intent.Key, b.keep(appendIntent(b.body[:0], intent)))
	}
	for _, note := range e.Notes {
		b.exec("INSERT INTO notes (stack, body) VALUES (?, ?)", b.encode(note))
	}
}

func (b *batch) encode(item any) []byte {
	text, err := json.Marshal(item)
	return b.keep(append(b.body[:0], text...), err)
}

func (b *batch) keep(body []byte, err error) []byte {
	b.body, b.err = state.Stamp(body), errors.Join(b.err, err)
	return b.body
}

// exec returns the number of rows that the statement changed.
func (b *batch) exec(query string, args ...any) (changed int64) {
	if b.err != nil {
		return 0
	}
	statement, err := b.prepare(query)
	if err != nil {
		b.err = err
		return 0
	}
	result, err := statement.ExecContext(b.ctx, append([]any{b.stack}, args...)...)
	if err != nil {
		b.err = err
		return 0
	}
	changed, b.err = result.RowsAffected()
	return changed
}

// prepare returns the writer's statement for a query, bound to the batch's transaction.
func (b *batch) prepare(query string) (*sql.Stmt, error) {
	if b.statements[query] == nil {
		statement, err := b.store.db.PrepareContext(b.ctx, query)
		if err != nil {
			return nil, err
		}
		b.statements[query] = statement
	}
	if b.bound[query] == nil {
		b.bound[query] = b.tx.StmtContext(b.ctx, b.statements[query])
	}
	return b.bound[query], nil
}
