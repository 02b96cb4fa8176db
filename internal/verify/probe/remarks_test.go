package probe

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

const talk = "starting\nrefused 1: taken\r\nrouting note: a list\nnot refused 0: no\nrefused 9: no such entry\n" +
	"refused 1: said again\nrouting note: a list\nrefused 99999999999999999999: huge\nrefused 2:without an end"

func hear(output string, piece int) *remarks {
	said := &remarks{entries: 3}
	for chunk := range slices.Chunk([]byte(output), piece) {
		_, _ = said.Write(chunk)
	}
	return said
}

func TestRemarksAreFoundHoweverTheOutputIsCut(t *testing.T) {
	for _, piece := range []int{1, 7, 1 << 20} {
		said := hear(strings.Repeat("x", 3*longestLine)+"\n"+talk, piece)
		if got := said.refusals(); !maps.Equal(got, map[int]string{1: "taken", 2: "without an end"}) {
			t.Errorf("in pieces of %d, the refusals are %v", piece, got)
		}
		if got := said.routingNotes(); !slices.Equal(got, []string{"a list"}) {
			t.Errorf("in pieces of %d, the notes are %q", piece, got)
		}
	}
}

func FuzzRemarks(f *testing.F) {
	f.Add(talk)
	f.Fuzz(func(t *testing.T, output string) {
		whole, cut := hear(output, len(output)+1), hear(output, 3)
		if !maps.Equal(whole.refusals(), cut.refusals()) {
			t.Errorf("got %v whole, and %v in pieces", whole.refusals(), cut.refusals())
		}
		for entry := range whole.refusals() {
			if entry < 0 || entry >= whole.entries {
				t.Errorf("there is no entry %d", entry)
			}
		}
	})
}
