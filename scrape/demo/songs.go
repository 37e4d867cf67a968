package demo

import "github.com/playmine/playmine/scrape"

// Artist is the artist whose songs the demo's playlists group.
const Artist = "Kanye West"

type album struct{ title, date string }

var (
	dropout      = album{"The College Dropout", "2004-02-10"}
	registration = album{"Late Registration", "2005-08-30"}
	graduation   = album{"Graduation", "2007-09-11"}
	heartbreak   = album{"808s & Heartbreak", "2008-11-24"}
	fantasy      = album{"My Beautiful Dark Twisted Fantasy", "2010-11-22"}
	yeezus       = album{"Yeezus", "2013-06-18"}
	pablo        = album{"The Life Of Pablo", "2016-02-14"}
	ye           = album{"ye", "2018-06-01"}
	king         = album{"JESUS IS KING", "2019-10-25"}
	donda        = album{"Donda", "2021-08-29"}
)

type song struct {
	title string
	album album
}

type otherSong struct {
	artist, title string
	album         album
}

// songGroup is a planted cluster with its context. The songs are real; their grouping, audio features and playlists
// are invented.
type songGroup struct {
	playlistNames []string        // The planted terms.
	featureMeans  scrape.Features // The means of its songs' audio features.
	songs         []song          // Most listed first.
	otherSongs    []otherSong     // The planted related artists.
}

var songGroups = []songGroup{
	{
		playlistNames: []string{"party", "pregame", "friday night", "rap bangers", "house party"},
		featureMeans:  scrape.Features{0.10, 0.74, 0.70, 0, 0.20, -6, 0.20, 0.68, 104},
		songs: []song{
			{"Gold Digger", registration}, {"Father Stretch My Hands Pt. 1", pablo},
			{"Flashing Lights", graduation}, {"Good Life", graduation}, {"Famous", pablo},
			{"Fade", pablo}, {"All Mine", ye}, {"The New Workout Plan", dropout},
			{"Highlights", pablo}, {"Paranoid", heartbreak}, {"Get Em High", dropout},
			{"Celebration", registration}, {"Barry Bonds", graduation}, {"Drunk and Hot Girls", graduation},
		},
		otherSongs: []otherSong{
			{"Outkast", "Hey Ya!", album{"Speakerboxxx/The Love Below", "2003"}},
			{"50 Cent", "In Da Club", album{"Get Rich Or Die Tryin'", "2003"}},
			{"Drake", "One Dance", album{"Views", "2016"}},
			{"Beyoncé", "Crazy In Love", album{"Dangerously In Love", "2003"}},
		},
	},
	{
		playlistNames: []string{"gym", "workout rap", "leg day", "game day", "running"},
		featureMeans:  scrape.Features{0.04, 0.60, 0.82, 0, 0.35, -5, 0.17, 0.50, 132},
		songs: []song{
			{"Stronger", graduation}, {"POWER", fantasy}, {"Can't Tell Me Nothing", graduation},
			{"Black Skinhead", yeezus}, {"Monster", fantasy}, {"Amazing", heartbreak},
			{"Champion", graduation}, {"Off The Grid", donda}, {"Praise God", donda},
			{"Facts (Charlie Heat Version)", pablo}, {"Two Words", dropout},
		},
		otherSongs: []otherSong{
			{"Eminem", "Till I Collapse", album{"The Eminem Show", "2002"}},
			{"Kendrick Lamar", "DNA.", album{"DAMN.", "2017"}},
			{"Daft Punk", "Harder, Better, Faster, Stronger", album{"Discovery", "2001"}},
			{"Britney Spears", "Stronger", album{"Oops!... I Did It Again", "2000"}},
		},
	},
	{
		playlistNames: []string{"soul samples", "old kanye", "2000s hip hop", "sunday cookout", "throwbacks"},
		featureMeans:  scrape.Features{0.18, 0.62, 0.68, 0, 0.22, -6, 0.28, 0.66, 92},
		songs: []song{
			{"All Falls Down", dropout}, {"Bound 2", yeezus}, {"Through The Wire", dropout},
			{"Touch The Sky", registration}, {"Devil In A New Dress", fantasy}, {"Slow Jamz", dropout},
			{"Heard 'Em Say", registration}, {"No More Parties In LA", pablo}, {"Spaceship", dropout},
			{"The Glory", graduation}, {"Gone", registration}, {"We Don't Care", dropout},
			{"Drive Slow", registration}, {"School Spirit", dropout},
		},
		otherSongs: []otherSong{
			{"Common", "The Light", album{"Like Water For Chocolate", "2000"}},
			{"Lupe Fiasco", "Kick, Push", album{"Lupe Fiasco's Food & Liquor", "2006"}},
			{"Talib Kweli", "Get By", album{"Quality", "2002"}},
			{"Curtis Mayfield", "Move On Up", album{"Curtis", "1970"}},
		},
	},
	{
		playlistNames: []string{"late night drive", "3am", "in my head", "chill rap", "rainy days"},
		featureMeans:  scrape.Features{0.34, 0.48, 0.46, 0.03, 0.20, -8, 0.09, 0.22, 88},
		songs: []song{
			{"Runaway", fantasy}, {"Ghost Town", ye}, {"I Wonder", graduation}, {"Waves", pablo},
			{"Real Friends", pablo}, {"Street Lights", heartbreak}, {"Moon", donda}, {"FML", pablo},
			{"Wolves", pablo}, {"Saint Pablo", pablo}, {"Hold My Liquor", yeezus}, {"30 Hours", pablo},
		},
		otherSongs: []otherSong{
			{"Frank Ocean", "Nights", album{"Blonde", "2016"}},
			{"Kid Cudi", "Day 'N' Nite", album{"Man On The Moon: The End Of Day", "2009"}},
			{"Bon Iver", "Holocene", album{"Bon Iver, Bon Iver", "2011"}},
			{"Drake", "Passionfruit", album{"More Life", "2017"}},
		},
	},
	{
		playlistNames: []string{"heartbreak", "over it", "sad pop", "breakup songs", "do not text back"},
		featureMeans:  scrape.Features{0.16, 0.72, 0.50, 0.08, 0.15, -8, 0.07, 0.28, 116},
		songs: []song{
			{"Heartless", heartbreak}, {"Love Lockdown", heartbreak}, {"Blame Game", fantasy},
			{"Welcome To Heartbreak", heartbreak}, {"Say You Will", heartbreak}, {"Guilt Trip", yeezus},
			{"RoboCop", heartbreak}, {"Addiction", registration}, {"See You In My Nightmares", heartbreak},
			{"Bad News", heartbreak},
		},
		otherSongs: []otherSong{
			{"Drake", "Marvins Room", album{"Take Care", "2011"}},
			{"Amy Winehouse", "Back To Black", album{"Back To Black", "2006"}},
			{"The Weeknd", "Heartless", album{"After Hours", "2020"}},
			{"Lorde", "Liability", album{"Melodrama", "2017"}},
		},
	},
	{
		playlistNames: []string{"sunday service", "gospel rap", "faith", "morning praise", "uplift"},
		featureMeans:  scrape.Features{0.55, 0.50, 0.48, 0, 0.32, -8, 0.16, 0.42, 108},
		songs: []song{
			{"Jesus Walks", dropout}, {"Ultralight Beam", pablo}, {"Follow God", king}, {"Hurricane", donda},
			{"God Is", king}, {"Never Let Me Down", dropout}, {"Use This Gospel", king}, {"Selah", king},
			{"No Child Left Behind", donda}, {"Closed On Sunday", king}, {"Low Lights", pablo},
			{"I'll Fly Away", dropout},
		},
		otherSongs: []otherSong{
			{"Chance the Rapper", "Blessings", album{"Coloring Book", "2016"}},
			{"Kirk Franklin", "I Smile", album{"Hello Fear", "2011"}},
			{"Aretha Franklin", "Amazing Grace", album{"Amazing Grace", "1972"}},
			{"Kendrick Lamar", "Alright", album{"To Pimp A Butterfly", "2015"}},
		},
	},
	{
		playlistNames: []string{"rap epics", "main character", "big speakers", "best verses", "hip hop essentials"},
		featureMeans:  scrape.Features{0.12, 0.52, 0.78, 0, 0.24, -4, 0.24, 0.40, 98},
		songs: []song{
			{"All Of The Lights", fantasy}, {"Dark Fantasy", fantasy}, {"Gorgeous", fantasy},
			{"Good Morning", graduation}, {"Diamonds From Sierra Leone - Remix", registration},
			{"Lost In The World", fantasy}, {"Jail", donda}, {"So Appalled", fantasy},
			{"Diamonds From Sierra Leone", registration}, {"We Major", registration}, {"Crack Music", registration},
		},
		otherSongs: []otherSong{
			{"JAY-Z", "Public Service Announcement", album{"The Black Album", "2003"}},
			{"Kendrick Lamar", "m.A.A.d city", album{"good kid, m.A.A.d city", "2012"}},
			{"Nas", "N.Y. State of Mind", album{"Illmatic", "1994"}},
			{"Drake", "Over", album{"Thank Me Later", "2010"}},
		},
	},
	{
		playlistNames: []string{"rage", "industrial rap", "mosh pit", "loud", "villain era"},
		featureMeans:  scrape.Features{0.05, 0.50, 0.72, 0.02, 0.30, -5, 0.30, 0.26, 140},
		songs: []song{
			{"Blood On The Leaves", yeezus}, {"New Slaves", yeezus}, {"On Sight", yeezus}, {"Pt. 2", pablo},
			{"Yikes", ye}, {"I Am A God", yeezus}, {"Feedback", pablo}, {"Hell Of A Life", fantasy},
			{"Send It Up", yeezus}, {"Freestyle 4", pablo},
		},
		otherSongs: []otherSong{
			{"Death Grips", "Get Got", album{"The Money Store", "2012"}},
			{"Travis Scott", "SICKO MODE", album{"ASTROWORLD", "2018"}},
			{"Tyler, The Creator", "Yonkers", album{"Goblin", "2011"}},
			{"Run The Jewels", "Legend Has It", album{"Run The Jewels 3", "2016"}},
		},
	},
	{
		playlistNames: []string{"for mom", "home", "growing up", "family road trip", "nostalgia"},
		featureMeans:  scrape.Features{0.42, 0.64, 0.56, 0, 0.18, -7, 0.26, 0.58, 94},
		songs: []song{
			{"Homecoming", graduation}, {"Violent Crimes", ye}, {"Hey Mama", registration},
			{"Family Business", dropout}, {"Everything I Am", graduation}, {"Roses", registration},
			{"Come to Life", donda}, {"Big Brother", graduation}, {"Coldest Winter", heartbreak},
			{"Wouldn't Leave", ye}, {"Last Call", dropout},
		},
		otherSongs: []otherSong{
			{"2Pac", "Dear Mama", album{"Me Against The World", "1995"}},
			{"J. Cole", "Love Yourz", album{"2014 Forest Hills Drive", "2014"}},
			{"Bill Withers", "Grandma's Hands", album{"Just As I Am", "1971"}},
			{"Drake", "Look What You've Done", album{"Take Care", "2011"}},
		},
	},
}

// reissue releases an album's songs again, under new ids.
type reissue struct {
	original, reissued album
	titleSuffix        string // Appended to each title.
	isCompilation      bool
}

// The remaster and the compilation are invented.
var reissues = []reissue{
	{original: donda, reissued: album{"Donda (Deluxe)", "2021-11-14"}},
	{
		original:    fantasy,
		reissued:    album{"My Beautiful Dark Twisted Fantasy (Edited)", fantasy.date},
		titleSuffix: " - Clean",
	},
	{
		original:    dropout,
		reissued:    album{"The College Dropout (Remastered)", "2024-02-10"},
		titleSuffix: " - 2024 Remaster",
	},
	{original: graduation, reissued: album{"Invented Hits of 2007", "2007"}, isCompilation: true},
}
