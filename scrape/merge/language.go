package merge

import "strings"

// languageByWord maps a normalized name of a language to its English name.
var languageByWord = func() map[string]string {
	table := map[string]string{}
	for _, synonyms := range []string{
		"english eng ingles inglese anglaise englische 英語 英语 英文 영어",
		"spanish espanol espanola castellano spagnola espagnole spanische", "spanglish",
		"portuguese portugues portuguesa", "french francais francaise frances franzosische",
		"german deutsch deutsche aleman allemande", "italian italiano italiana italienne",
		"japanese jp jpn 日本語 일본어", "korean kr kor 韓国語 한국어",
		"chinese mandarin chn cn 中文 国语 國語 중국어", "cantonese 粤语 粵語",
		"dutch nederlandse", "swedish svensk", "danish dansk", "norwegian norsk", "finnish", "polish", "czech",
		"greek", "russian русская", "ukrainian", "turkish turkce", "arabic", "hebrew", "catalan", "thai", "vietnamese",
		"indonesian", "tagalog", "hindi", "tamil", "telugu", "kannada", "malayalam", "punjabi", "bengali", "marathi",
	} {
		words := strings.Fields(synonyms)
		for _, word := range words {
			table[word] = words[0]
		}
	}
	return table
}()

// isLanguageMarker reports whether word marks an adjacent name of a language as the language of the lyrics.
func isLanguageMarker(word string) bool {
	switch word {
	case "version", "versions", "ver", "versao", "versione", "versie", "fassung", "language", "版", "버전", "версия",
		"en", "em", "auf":
		return true
	}
	return false
}

// findLanguage returns the language that the normalized words name as a version, as "japanese ver", "en espanol"
// and "中文版" do. It returns "" for a name such as "spanish harlem" or "japanese edition".
func findLanguage(words string) string {
	previous := ""
	for word := range strings.SplitSeq(words, " ") {
		isSuffixMarker := isLanguageMarker(word) && word != "en" && word != "em" && word != "auf"
		switch {
		case isLanguageMarker(previous) && languageByWord[word] != "":
			return languageByWord[word]
		case isSuffixMarker && languageByWord[previous] != "":
			return languageByWord[previous]
		case strings.HasSuffix(word, "版"):
			if language := languageByWord[strings.TrimSuffix(word, "版")]; language != "" {
				return language
			}
		}
		previous = word
	}
	return ""
}
