package merge

import (
	"strings"
	"testing"
)

func TestRules(t *testing.T) {
	join := func(songs ...string) Rule { return Rule{Songs: songs} }
	newApartRule := func(songs ...string) Rule { return Rule{Songs: songs, Apart: true} }
	const id = "0123456789abcdefghijkl"
	corpus := newTestCorpus("Glass||||X1", "Glass - Remastered||||X1", "Glass", "Glass - Demo", "Glass|Bo||100",
		"Glass|Bo||200", "Stone|Bo")
	corpus.Tracks[6].ID = id
	for _, test := range []struct {
		expected, note string
		rules          []Rule
	}{
		{"aaabcde", "", nil},
		{"aaaabcd", "", []Rule{join("glass", "GLASS - DEMO")}},
		{"aaaabcd", "", []Rule{join("t3", "Glass")}},
		{"aaabccd", "", []Rule{join("Glass")}},
		{"aaabcda", "", []Rule{join("t1", "https://open.spotify.com/track/"+id)}},
		{"abacdef", "", []Rule{newApartRule("Glass", "Glass - Remastered")}},
		{"abacdef", "", []Rule{newApartRule("t0", "t1")}},
		{"aabcdef", "", []Rule{newApartRule("t2")}},
		{"aabcdef", "", []Rule{newApartRule("t2", "Glass")}},
		{"aabbcde", "", []Rule{newApartRule("t0", "t2"), join("t2", "t3")}},
		{"aaabcde", "keeps some of these tracks apart", []Rule{join("t0", "t3"), newApartRule("t1", "t3")}},
		{"aaabcde", "different artists", []Rule{join("Glass - Demo", "Stone")}},
		{"aaabcde", `whole title "Sand"`, []Rule{join("Glass", "Sand")}},
		{"aaabcde", "", []Rule{newApartRule("Sand")}},
	} {
		catalog := mustMerge(t, corpus, Options{Rules: test.rules})
		notes := strings.Join(catalog.Notes, "\n")
		if got := formatPartition(catalog); got != test.expected || !strings.Contains(notes, test.note) ||
			test.note == "" && notes != "" {
			t.Errorf("%v: got %s with notes %q, expected %s with %q", test.rules, got, notes, test.expected, test.note)
		}
	}
}

func TestMergeRuleIsReportedAsReason(t *testing.T) {
	song := mustMerge(t, newTestCorpus("Glass", "Stone"),
		Options{Rules: []Rule{{Songs: []string{"Stone", "Glass"}}}}).Songs[0]
	if song.Title != "Glass" || song.Releases[1].Reason != "merge rule" {
		t.Errorf("got %+v", song)
	}
}
