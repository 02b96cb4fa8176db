package requests

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"routebench/internal/importer/source"
	"routebench/internal/traffic"
)

type escapedColumn struct {
	column uint64
	spot   traffic.Spot
}

// escapedCells is a column as it goes into one spot.
type escapedCells struct {
	values []string
	widest int
}

// syntax gives the spot after some literal text, from the spot before it.
type syntax func(before traffic.Spot, literal string) traffic.Spot

func always(s traffic.Spot) syntax { return func(traffic.Spot, string) traffic.Spot { return s } }

func targetSyntax(before traffic.Spot, literal string) traffic.Spot {
	switch {
	case before == traffic.InQuery || strings.Contains(literal, "?"):
		return traffic.InQuery
	case before == traffic.AsItIs && literal == "":
		return traffic.WholeTarget
	}
	return traffic.InPath
}

var withoutJSONEscapes = strings.NewReplacer(`\\`, "", `\"`, "")

func jsonSyntax(before traffic.Spot, literal string) traffic.Spot {
	flips := strings.Count(withoutJSONEscapes.Replace(literal), `"`)%2 == 1
	if flips != (before == traffic.InJSONString) {
		return traffic.InJSONString
	}
	return traffic.InJSON
}

// graphQLSyntax is that of a query that has become a string of JSON.
func graphQLSyntax(before traffic.Spot, literal string) traffic.Spot {
	if flips := jsonSyntax(traffic.InJSON, literal) == traffic.InJSONString; flips != (before == traffic.InGraphQLString) {
		return traffic.InGraphQLString
	}
	return traffic.InJSONString
}

// escapeValues gives each column of a text its values, and each captured value its spot.
func (s *scope) escapeValues(text traffic.Text, after syntax) error {
	at := traffic.AsItIs
	for i, piece := range text {
		switch piece.Kind {
		case traffic.Literal:
			at = after(at, piece.Literal)
		case traffic.Column:
			cells, err := s.escapedCells(escapedColumn{piece.Key, at})
			if err == nil {
				err = s.spend(cells.widest)
			}
			if err != nil {
				return err
			}
			text[i].Values = cells.values
		case traffic.Captured:
			text[i].Spot = at
			s.slots(piece.OfUser).usedAt(int(piece.Key), at)
		}
	}
	return nil
}

func (s *scope) escapedCells(key escapedColumn) (escapedCells, error) {
	cells, known := s.escaped[key]
	if known {
		return cells, nil
	}
	cells.values = make([]string, len(s.data.lines))
	for row, cell := range s.data.columns[key.column][:len(cells.values)] {
		if refusal := key.spot.Refuses(cell); refusal.Why != "" {
			return cells, s.badCell(key.column, row, refusal.Why+"; "+refusal.Remedy)
		}
		cells.values[row] = key.spot.Escape(cell)
		cells.widest = max(cells.widest, len(cells.values[row]))
	}
	if s.escaped[key] = cells; traffic.SoundsSecret(s.data.titles[key.column]) {
		s.Secrets = append(s.Secrets, cells.values[0]) // the one that a preview shows
	}
	return cells, nil
}

func (s *scope) badCell(column uint64, row int, why string) error {
	return fmt.Errorf("the cell of %s in line %d of %s %s", source.Quote(s.data.titles[column]), s.data.lines[row], source.Name(s.Data), why)
}

// maxChecked bounds the bytes of the bodies that are built to check their cells.
const maxChecked = 256 << 20

// checkJSONCells finds a cell outside any string that breaks the JSON around it. A cell that is
// no value by itself may still fit, as 1,2 does in a list, so the whole body of its row is tried.
func (s *scope) checkJSONCells(body traffic.Text) error {
	var bare []traffic.Piece
	at := traffic.InJSON
	for _, piece := range body {
		if at = jsonSyntax(at, piece.Literal); at == traffic.InJSON && piece.Kind == traffic.Column {
			bare = append(bare, piece)
		}
	}
	for row := 0; bare != nil && row < len(s.data.lines); row++ {
		odd := slices.IndexFunc(bare, func(column traffic.Piece) bool { return !json.Valid([]byte(column.Values[row])) })
		if odd < 0 {
			continue
		}
		drawn := body.Drawn(traffic.Draw{Row: int64(row)})
		if values, rest := leadingJSON(drawn); values == 0 || rest != "" {
			return s.badCell(bare[odd].Key, row, "would make the body invalid JSON; write a number as 12.5, and put quotes around a variable that holds text")
		}
		if s.checked += len(drawn); s.checked > maxChecked {
			return s.badCell(bare[odd].Key, row, "is not a JSON value, and too many such cells come before it to check them all; make each a whole value")
		}
	}
	return nil
}

// leadingJSON counts the values that start a text, and gives what follows them.
func leadingJSON(text string) (values int, rest string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	var value json.RawMessage
	for rest = text; decoder.Decode(&value) == nil; values++ {
		rest = text[decoder.InputOffset():]
	}
	return values, strings.TrimLeft(rest, " \t\r\n")
}
