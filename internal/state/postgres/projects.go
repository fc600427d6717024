package postgres

import "context"

// Projects returns, sorted, the projects that have a stack in the database.
func (s *Store) Projects(ctx context.Context) ([]string, error) {
	rows, err := s.read(ctx, `SELECT project FROM purlin.stacks GROUP BY project ORDER BY project COLLATE "C"`)
	var names []string
	for _, row := range rows {
		names = append(names, string(row[0]))
	}
	return names, err
}
