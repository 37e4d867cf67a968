package tableformat

// exportifyHeaders holds the column names that Exportify writes in languages
// other than English. The names are those of github.com/watsonbox/exportify
// (MIT license, copyright 2015 Howard Wilson).
var exportifyHeaders = [fieldCount][]string{
	trackURIField: {
		"رابط الأغنية (URI)", "Track-URI", "URI κομματιού", "URI de la canción",
		"URI du titre", "URI della traccia", "トラックURI", "Nummer URI",
		"URI da faixa", "Låtens URI", "Parça URI",
	},
	trackNameField: {
		"اسم الأغنية", "Track-Name", "Όνομα κομματιού", "Nombre de la canción",
		"Nom du titre", "Nome della traccia", "トラック名", "Nummernaam",
		"Nome da faixa", "Låtens namn", "Parça Adı", "Nummmernaam",
	},
	artistIDsField: {
		"روابط الفنانين (URI)", "Künstler-URI(s)", "URI καλλιτέχνη/ων", "URI(s) del artista",
		"URI(s) de l'artiste", "URI dell'artista", "アーティストURI", "Artiest-URI",
		"URI(s) do artista", "Artistens URI", "Sanatçı URI",
	},
	artistNameField: {
		"أسماء الفنانين", "Künstlername(n)", "Όνομα/τα καλλιτέχνη", "Nombre(s) del artista",
		"Nom(s) de l'artiste", "Nome dell'artista", "アーティスト名", "Naam van artiest",
		"Nome(s) do artista", "Artistens namn", "Sanatçı Adı",
	},
	albumNameField: {
		"اسم الألبوم", "Album-Name", "Όνομα άλμπουμ", "Nombre del álbum",
		"Nom de l'album", "Nome dell'album", "アルバム名", "Naam van album",
		"Nome do álbum", "Albumets namn", "Albüm Adı",
	},
	albumIDField: {
		"رابط الألبوم (URI)", "Album-URI", "URI άλμπουμ", "URI del álbum",
		"URI de l'album", "URI dell'album", "アルバムURI", "URI do álbum",
		"Albumets URI", "Albüm URI",
	},
	albumArtistIDsField: {
		"روابط فناني الألبوم (URI)",
		"Album-Künstler-URI(s)",
		"URI καλλιτέχνη/ων άλμπουμ",
		"URI(s) del artista del álbum",
		"URI(s) de l'artiste de l'album",
		"URI dell'artista dell'album",
		"アルバムアーティストURI",
		"Artiest-URI van het album",
		"URI(s) do artista do álbum",
		"Albumartistens URI",
		"Albümdeki Sanatçı URI",
	},
	albumArtistNameField: {
		"أسماء فناني الألبوم",
		"Album-Künstlername(n)",
		"Όνομα/τα καλλιτέχνη άλμπουμ",
		"Nombre(s) del artista del álbum",
		"Nom(s) de l'artiste de l'album",
		"Nome dell'artista dell'album",
		"アルバムアーティスト名",
		"Naam van artiest op het album",
		"Nome(s) do artista do álbum",
		"Albumartistens namn",
		"Albümdeki Sanatçı Adı",
	},
	releaseDateField: {
		"تاريخ إصدار الألبوم",
		"Veröffentlichungsdatum des Albums",
		"Ημερομηνία κυκλοφορίας άλμπουμ",
		"Fecha de lanzamiento del álbum",
		"Date de sortie de l'album",
		"Data di rilascio dell'album",
		"アルバム発売日",
		"Releasedatum van het album",
		"Data de lançamento do álbum",
		"Albumets releasedatum",
		"Albüm Çıkış Tarihi",
	},
	durationMSField: {
		"مدة الأغنية (بالمللي ثانية)", "Track-Dauer (ms)", "Διάρκεια κομματιού (ms)", "Duración de la canción (ms)",
		"Durée du titre (ms)", "Durata della traccia (ms)", "トラックの長さ（ミリ秒）", "Nummerduur (ms)",
		"Duração da faixa (ms)", "Låtlängd (ms)", "Parça Süresi (ms)", "Nummmerduur (ms)",
	},
	addedAtField: {
		"أضيف في", "Hinzugefügt am", "Προστέθηκε στις", "Añadido en",
		"Ajouté le", "Aggiunto il", "追加日時", "Toegevoegd op",
		"Adicionado em", "Tillagd vid", "Eklenme Tarihi",
	},
	firstFeatureField: { // acousticness
		"الطابع الصوتي", "Akustik", "Ακουστικότητα", "Acústica",
		"Acoustique", "Acustica", "アコースティック性", "Akoestiek",
		"Akustiklik",
	},
	firstFeatureField + 1: { // danceability
		"قابلية الرقص", "Tanzbarkeit", "Χορευτικότητα", "Bailabilidad",
		"Danseabilité", "Ballabilità", "ダンサビリティ", "Dansbaarheid",
		"Dançabilidade", "Dansbarhet", "Dans Edilebilirlik",
	},
	firstFeatureField + 2: { // energy
		"الطاقة", "Energie", "Ενέργεια", "Energía",
		"Énergie", "Energia", "エネルギー", "Energi",
		"Enerji",
	},
	firstFeatureField + 3: { // instrumentalness
		"الطابع الآلي", "Instrumentalität", "Οργανοκεντρικότητα", "Instrumentalidad",
		"Instrumental", "Strumentalità", "インストゥルメンタル性", "Instrumentaliteit",
		"Instrumentalidade", "Instrumentalhet", "Enstrümantalite",
	},
	firstFeatureField + 4: { // liveness
		"الحيوية", "Lebendigkeit", "Ζωντάνια", "Vivacidad",
		"Vivacité", "Vivacità", "ライブ感", "Levendigheid",
		"Vivacidade", "Livlighet", "Canlılık",
	},
	firstFeatureField + 5: { // loudness
		"مستوى الصوت", "Lautstärke", "Ένταση", "Volumen",
		"Volume sonore", "Volume", "ラウドネス", "Luidheid",
		"Ljudstyrka", "Ses Seviyesi",
	},
	firstFeatureField + 6: { // speechiness
		"محتوى الكلام", "Sprachanteil", "Ομιλητικότητα", "Hablado",
		"Parlabilité", "Linguaggio parlato", "スピーチ性", "Spraakzaamheid",
		"Oralidade", "Talighet", "Konuşma Oranı",
	},
	firstFeatureField + 7: { // valence
		"الإيجابية", "Valenz", "Θετικότητα", "Valencia",
		"Valenza", "感情値", "Valentie", "Valência",
		"Valens", "Duygusallık",
	},
	firstFeatureField + 8: { // tempo
		"الإيقاع", "Ρυθμός", "テンポ",
	},
}
