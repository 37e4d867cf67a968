package text

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestTokens(t *testing.T) {
	for lyrics, expected := range map[string]string{
		"Don’t STOP, don't stop!":                                              "don't|stop|,|don't|stop|!",
		"rock'n'roll lovin' 'cause don´t don`t":                                "rock'n'roll|lovin|cause|don't|don't",
		"[Chorus]\r\nla la\r\n\r\nVerse 2:\r\nna\r\n":                          "la|la|\n|na",
		"(Chorus x2)\nburn the bridge\n...\nagain":                             "burn|the|bridge|\n|again",
		"[ar:Some One]\n[00:12.30][01:02.00]Hi <00:13.10>there":                "hi|there",
		"Café Cafe\u0301 ＣＡＦＥ Straße":                                          "cafe|cafe|cafe|strasse",
		"night[Chorus]day 【副歌】 [00:01.00]a[00:01.20]way":                       "night|day|away",
		"Verse One\n{Chorus}\nChorus (x2)\nInstrumental.\nHook: hooked on you": "hooked|on|you",
		"bridge over\nverses":                                                  "bridge|over|\n|verses",
		`don&#39;t<br>go\nnow &amp; R&B`:                                       "don't|\n|go|\n|now|r|b",
		"Любовь мой":                                                           "любовь|мой",
		"हिन्दी गाना":                                                          "हिन्दी|गाना",
		"می\u200cخواهم":                                                        "میخواهم",
		"我爱你baby 愛":                                                            "我爱|爱你|baby|愛",
		"รักเธอ":                                                               "รัก|กเ|เธ|ธอ",
		"사랑해 너를":                                                               "사랑해|너를",
		"♪ … \xff":                                                             "",
	} {
		if got := strings.Join(Tokens(lyrics), "|"); got != expected {
			t.Errorf("Tokens(%q) = %q, expected %q", lyrics, got, expected)
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("[00:01.00] Don’t, 我爱你\r\n(Chorus)\nहिन्दी a'\u0301")
	f.Fuzz(func(t *testing.T, lyrics string) {
		c := Parse([]string{lyrics})
		for _, token := range c.Tokens {
			if token == "" || !utf8.ValidString(token) || strings.Contains(token, " ") {
				t.Fatalf("bad token %q", token)
			}
		}
		if len(c.Tokens) > 0 && !slices.ContainsFunc(c.Tokens, IsWord) {
			t.Fatalf("tokens without a word: %q", c.Tokens)
		}
	})
}

func TestKindsOfTerm(t *testing.T) {
	c := Parse([]string{"The dogs, a dog"})
	for kind, expected := range map[Kind][]string{
		ContentStems: {"dog"},
		Stems:        {"the", "dog", ",", "a"},
		Bigrams:      {"the dog", "dog ,", ", a", "a dog"},
		CharNGrams: {
			" th", "the", "he ", " the", "the ", " do", "dog", "ogs", "gs ",
			" dog", "dogs", "ogs ", " a ", "og ", "dog ",
		},
	} {
		if diff := cmp.Diff(expected, Learn(c, kind, 1).Terms); diff != "" {
			t.Errorf("kind %d (-expected +got):\n%s", kind, diff)
		}
	}
}

func TestParseInternsTokensAcrossTasks(t *testing.T) {
	texts := make([]string, 2*textsPerTask+1)
	for i := range texts {
		texts[i] = fmt.Sprintf("lyric%d lyric%d", i, i%7)
	}
	c := Parse(texts)
	for i, text := range c.Texts {
		if got := c.Tokens[text[0]] + " " + c.Tokens[text[1]]; got != texts[i] || int(text[0]) != i {
			t.Fatalf("text %d is %q, numbered %v", i, got, text)
		}
	}
}

func TestApplyVocabularyMatchesLearnAndAttributionIsConserved(t *testing.T) {
	line := rapid.SliceOfN(rapid.SampledFrom([]string{"rain", "rains", "the", "train", ",", "\n", "雨"}), 0, 9)
	testenv.CheckProperty(t, func(t *rapid.T) {
		var texts []string
		for _, words := range rapid.SliceOfN(line, 1, 6).Draw(t, "texts") {
			texts = append(texts, strings.Join(words, " "))
		}
		kind, minDocumentFrequency := Kind(rapid.IntRange(0, 3).Draw(t, "kind")), rapid.IntRange(1, 3).Draw(t, "least")
		bag := Learn(Parse(texts), kind, minDocumentFrequency)
		counts := bag.Counts()
		byTerm := counts.Transpose()
		for j, term := range bag.Terms {
			if documentFrequency, _ := byTerm.Row(j); len(documentFrequency) < minDocumentFrequency {
				t.Fatalf("%q is in %d texts only", term, len(documentFrequency))
			}
		}
		for i, text := range texts {
			columns, values := counts.Row(i)
			gotColumns, gotValues := ApplyVocabulary(Parse([]string{text}), kind, bag.Terms).Counts().Row(0)
			if !slices.Equal(columns, gotColumns) || !slices.Equal(values, gotValues) {
				t.Fatalf("%q alone gives %v %v, expected %v %v", text, gotColumns, gotValues, columns, values)
			}
			contributions, attribution, total := map[int32]float64{}, map[int32]float64{}, 0.0
			for _, j := range columns {
				contributions[j] = 1
			}
			bag.AttributeToTokens(i, contributions, attribution)
			for _, share := range attribution {
				total += share
			}
			if math.Abs(total-float64(len(columns))) > 1e-9 {
				t.Fatalf("credit sums to %v, expected %d", total, len(columns))
			}
		}
	})
}
