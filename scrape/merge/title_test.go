package merge

import (
	"strings"
	"testing"
)

func FuzzTitle(f *testing.F) {
	for _, name := range []string{
		"", "(", " - ", "Glass (feat. Bo) - 2011 Remaster", "**Bonus Track** Glass", "(Glass)", "Glass.1",
		"Glass, Part Two [Live/2011]", "ガラス【ライブ】", "The The",
	} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		parsed := parseTitle(name)
		var reused titleParser
		reused.parse("Stone (feat. Cy) - 1999 - Remaster - Live - 2001")
		if reused.computeHashes(name) != parsed.hashes {
			t.Errorf("%q: a reused parser gives other hashes", name)
		}
		if !strings.HasSuffix(strings.ReplaceAll(parsed.key, " ", ""),
			strings.ReplaceAll(strings.TrimPrefix(parsed.tags, "the "), " ", "")) {
			t.Errorf("%q: the key %q lacks the tags %q", name, parsed.key, parsed.tags)
		}
		corpus := newTestCorpus("", "")
		corpus.Tracks[0].Title, corpus.Tracks[1].Title = name, name+" (Bo Remix)"
		corpus.Tracks[0].Album, corpus.Tracks[1].Album = name, name
		if len(mustMerge(t, corpus, Options{}).Songs) != 2 {
			t.Errorf("%q is merged with its remix", name)
		}
	})
}
