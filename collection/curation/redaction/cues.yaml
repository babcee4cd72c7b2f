# Model-written; not checked by native speakers. Case is ignored, except that <Word> needs a capital.
#
# introductions  What follows is a name, unless it is a common word.
# titles         What follows is a name if it has a capital, or is a listed name.
# greetings      What follows is a name if it is a listed first name.
# common         Words that are names only with a capital or after a cue. Faker's word lists add to these.
# not_names      Words that are never taken for names.
# lives_at       What follows is an address, if it has a house number.
# secrets        A number of three digits or more that follows is removed.
# at, dot        How an e-mail address is dictated.
# names, addresses  Patterns. The group `it` is removed, or else the whole match.

en:
  introductions: [my name is, my name's, my full name is, my surname is, my last name is, my first name is, i am called,
    i'm called, under the name, under the name of, addressed to, the recipient is, the name is]
  titles: [mr, mrs, ms, dr, mister, professor]
  greetings: [this is, i am, i'm, it's, my wife, my husband, my son, my daughter, my partner, my friend, regards, thanks,
    dear]
  common: [bill bills mark grace hope joy faith holly daisy rose lily ivy iris jade amber ruby pearl crystal penny frank max
    pat sue rob jack don dean earl lane chase cash chip wade clay dale glen heather hazel olive ginger dawn summer autumn
    sunny angel king price banks cook miles long brown white young day case page hall park west wood hill rain snow storm
    sky star tag line lee ray drew grant guy art gene hunter mason carter taylor tyler cooper ella elle marina aria
    sandy misty destiny harmony melody trinity justice charity genesis]
  not_names: [i i'm i'd i've i'll a an the and but or not is in on at to of for from with as so my me no now still also
    wrong spelled spelt misspelled misspelt incorrect missing different changed changing showing printed correct please
    thanks hello hi can could will would may april june august january monday tuesday wednesday thursday friday saturday
    sunday visa mastercard amazon apple alexa siri google paris florence sydney victoria adelaide virginia carolina
    orlando dallas houston phoenix austin sofia milan valencia america asia africa europa england ireland london
    madison brooklyn paypal euro]
  lives_at: [i live at, we live at, my address is, my new address is, the address is, i have moved to, i've moved to]
  secrets: [pin, cvv, cvc, security code, passcode, ending in, ending with, ends in, postcode is, zip code, zip is]
  at: [at]
  dot: [dot]
  addresses:
    - '\b(?:(?:flat|apartment|apt\.?|unit) <house>,? )?<house>,? (?:(?!(?:the|a|an|my|this|that|of|on|in|to|for|at|and|by|or|down|up|am|pm|minutes?|hours?|days?|miles?|pounds?|dollars?)\b)(?:<word>|\d+(?:st|nd|rd|th)) ){1,3}(?:street|st|road|rd|avenue|ave|lane|ln|drive|boulevard|blvd|crescent|terrace|gardens|highway|parade|mews)\b'
    - '\b<house>,? (?:<Word> ){1,3}(?:close|way|court|place|square|hill|grove|row|walk|park|circle|dr|ct|pl)\b'
    - '\b(?-i:[A-Z]{1,2}\d[A-Z\d]?\d[A-Z]{2})\b|\b[a-z]{1,2}\d[a-z\d]? \d(?!am|pm|st|nd|rd|th)[a-z]{2}\b'
    - '\b(?-i:[A-Z]{2}|NSW|VIC|QLD) \d{5}(?:-\d{4})?\b|\bp\.? ?o\.? box \d+'

de:
  introductions: [mein name ist, ich heiße, ich heisse, mein nachname ist, mein vorname ist, auf den namen, hier spricht]
  titles: [herr, herrn]
  greetings: [hier ist, ich bin, frau, meine frau, mein mann, grüße]
  common: [ernst wolf karte mal gerne gern dank tag morgen linde heide anders]
  not_names: [ich und aber nicht ist falsch auf im mit von der die das ein eine mein meine meiner meines meinem sie bitte
    guten hallo mai juni juli konto karte bank geld wann wie]
  lives_at: [meine adresse lautet, meine adresse ist, meine neue adresse lautet, meine neue adresse ist, ich wohne in der,
    ich wohne am]
  secrets: [geheimzahl, prüfziffer, endet auf, postleitzahl]
  at: [ät]
  dot: [punkt]
  names:
    - '(?<!meine )(?<!meiner )(?<!eine )(?<!die )\bFrau (?P<it><Word>)'
  addresses:
    - '\b(?:(?:<Word>|\w{2,30}er) (?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse)|[\w-]{2,40}(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|damm|ufer)|(?-i:[A-Z])\w{2,30}ring) ?<house>'

fr:
  introductions: [je m'appelle, mon nom est, mon nom c'est, mon nom de famille est, mon prénom est, au nom de]
  titles: [monsieur, madame, mademoiselle, mme, mlle, docteur]
  greetings: [je suis, c'est, ici, ma femme, mon mari, cordialement]
  common: [aimé aimée désire claire constant juste pierre]
  not_names: [je j'ai un une et mais pas mal sur le les mon ma mes est bonjour merci pour vous avril mai juin carte]
  lives_at: [j'habite au, mon adresse est, mon adresse est le, ma nouvelle adresse est, ma nouvelle adresse est le]
  secrets: [code secret, cryptogramme, se terminant par, code postal]
  at: [arobase]
  dot: [point]
  addresses:
    - "\\b<house>(?: bis| ter)?,? (?:rue|avenue|av\\.|boulevard|bd|impasse|allée|chemin|quai|place|route|cours) (?:(?:de|du|des|la|le|saint|sainte|général) |[ld]['’]){0,3}<word>(?<!\\.)(?: <Word>){0,2}"

es:
  introductions: [me llamo, mi nombre es, mi apellido es, mis apellidos son, a nombre de]
  titles: [señor, señora, señorita, sr, sra, srta, doña, don]
  greetings: [soy, habla, le habla, mi esposa, mi marido, saludos]
  common: [luz paz sol mar dolores rosa blanca alba alma flor estrella esperanza domingo julio abril mía pilar nieves
    gloria clara lista linda bella salud cruz santa leo marco]
  not_names: [y pero no mi mis el un una por con que quiero necesito hola gracias incorrecto otra otro domingo]
  lives_at: [mi dirección es, mi nueva dirección es, vivo en la, vivo en el]
  secrets: [código postal, termina en, terminada en]
  at: [arroba]
  dot: [punto]
  addresses:
    - '\b(?:calle|avenida|avda\.?|av\.|paseo|plaza|carrera|carretera|calzada|c/)(?:(?: <word>){1,5}?,?| \d+)(?: n[º°o]\.?| número| #)? ?<house>(?:,? \d[º°]\w?)?'

it:
  introductions: [mi chiamo, il mio nome è, il mio cognome è, a nome di, intestato a]
  titles: [signor, signore, signora, sig, sig.ra, dottor, dottoressa]
  greetings: [sono, mia moglie, mio marito, saluti]
  not_names: [e ho vorrei sbagliato buongiorno grazie mio mia non]
  lives_at: [il mio indirizzo è, il mio nuovo indirizzo è]
  secrets: [termina con]
  at: [chiocciola]
  addresses:
    - '\b(?:(?:viale|piazza|piazzale|corso|vicolo|largo|in via|è via)(?: <word>){1,4}?|via(?: (?:dei|del|della|delle|di|san))?(?: <Word>){1,3}),? (?:n\.? ?|numero )?<house>'

pt:
  introductions: [chamo-me, me chamo, meu nome é, o meu apelido é, em nome de]
  titles: [senhor, senhora, dona]
  greetings: [sou o, sou a, fala o, fala a, minha mulher, meu marido]
  not_names: [eu quero queria errado olá obrigado obrigada meu minha está]
  lives_at: [a minha morada é, a minha nova morada é, meu endereço é]
  secrets: [termina em]
  dot: [ponto]
  addresses:
    - '\b(?:rua|travessa|praça|alameda|estrada)(?: <word>){1,5}?,? (?:n[º°.]{1,2} ?|número )?<house>'
    - '\b\d{4}-\d{3} <Word>'

nl:
  introductions: [mijn naam is, ik heet, mijn achternaam is, u spreekt met, op naam van]
  titles: [meneer, mevrouw, dhr, mevr, de heer]
  greetings: [ik ben, mijn vrouw, mijn man, groeten]
  not_names: [ik en niet verkeerd fout mijn een het]
  lives_at: [mijn adres is, mijn nieuwe adres is, ik woon aan de, ik woon op de]
  secrets: [pincode, eindigt op]
  at: [apenstaartje]
  dot: [punt]
  addresses:
    - '\b\w{2,40}(?:straat|laan|plein|gracht|kade|singel|dijk|dreef) <house>'
    - '\b\d{4} ?(?-i:(?!US|EU|UK|AM|PM)[A-Z]{2})\b(?: <Word>)?'

pl:
  introductions: [nazywam się, mam na imię, moje nazwisko to, na nazwisko]
  titles: [pan, pani, pana, panu]
  greetings: [jestem, mówi, z tej strony]
  not_names: [chcę chciałbym chciałabym nie mam dzień]
  lives_at: [mój adres to, mój nowy adres to]
  secrets: [kończy się na]
  at: [małpa]
  dot: [kropka]
  addresses:
    - '\b(?:ul\.|ulica|ulicy|ulicę|aleja|alei|al\.|plac|placu|os\.)(?: ?<word>)(?: <word>){0,2}? <house>'
    - '\b\d\d-\d{3} <Word>'

cs:
  introductions: [jmenuji se, jmenuju se, moje jméno je, moje příjmení je, na jméno]
  titles: [paní]
  greetings: [tady, jsem]
  not_names: [chci chtěl chtěla špatně dobrý mám]
  lives_at: [moje adresa je, moje nová adresa je, bydlím na adrese, bydlím v ulici]
  secrets: [končí na]
  at: [zavináč]
  dot: [tečka]
  addresses:
    - '\b(?:ulice|ulici|náměstí|třída|třídě)(?: <word>){1,3}? <house>'
    - '\b<Word>(?<=ova|ská|cká|ová) \d{1,4}(?:/\d{1,3})?(?=,| <Word>|\.?$)'

ru:
  introductions: [меня зовут, моё имя, мое имя, моя фамилия, на имя, получатель]
  titles: [господин, госпожа]
  greetings: [это, говорит]
  common: [вера надежда любовь роман мир]
  not_names: [я и а не на в у мне хочу хотел хотела неправильно неверно указано указана написано написана изменилась
    здравствуйте моего моей другого подскажите]
  lives_at: [мой адрес, мой новый адрес, живу по адресу, проживаю по адресу]
  secrets: [пин-код, пин, заканчивается на, индекс]
  at: [собака, собачка]
  dot: [точка]
  addresses:
    - '\b(?:<Word>(?<=ая|ой|ий|ом) )?(?:улиц[аеуы]|ул\.|проспекте?|пр-т|переул(?:ок|ке)|бульваре?|шоссе|набережн(?:ая|ой))(?: <word>){0,2}?,? (?:дом |д\. ?)?<house>(?:,? (?:корпус|корп\.|к\.) ?\d+)?'

id:
  introductions: [nama saya, nama saya adalah, nama lengkap saya, saya bernama, atas nama, namaku, nama penerima]
  titles: [bapak, pak, ibu, bu]
  greetings: [saya, ini, dengan]
  common: [bisa ada dan cara hari putra putri indah bulan baru sama mau jam jaya dana tina kasih daftar dari lima cinta
    harga umi karya bagus jaga ega]
  not_names: [saya salah tidak mau ingin yang dan di ke sudah belum tolong dari ini itu paket bisa]
  lives_at: [alamat saya, alamat saya di, alamat saya adalah, alamat baru saya, saya tinggal di]
  secrets: [kode pos]
  dot: [titik]
  addresses:
    - '\b(?:(?:jl|jln|gg)\.?(?: <word>){1,4}?|(?:jalan|gang)(?: <Word>){1,4}|jalan(?: <word>){1,3}(?= no)),? (?:no\.? ?|nomor )?<house>(?:,? rt ?\d+ ?/? ?rw ?\d+)?'

ar:
  introductions: [اسمي, إسمي, اسمي هو, اسمي الكامل, باسم, اسم المستلم]
  titles: [السيد, السيدة, الأستاذ, الاستاذ, الدكتور]
  greetings: [أنا, انا, معك, معاك]
  common: [سعيد جديد جميل أمل امل صباح كريم سلام عادل حسن طيب أمين بدر رجاء شاكر ممتاز نور هدى وعد فرح]
  not_names: [و أريد وأريد اريد واريد في على من خطأ غلط مكتوب غير لا وأنا وانا عندي وعندي لدي ولدي ورقم رقم شخص آخر]
  secrets: [الرقم السري, الرمز البريدي, تنتهي بـ]
  addresses:
    - '(?:\d{1,5} )?\b(?:شارع|طريق|حي)(?: <word>){1,4}?،? (?:رقم |مبنى |عمارة |بناية )?\d{1,5}|\d{1,5} (?:شارع|طريق)(?: <word>){1,2}'

zh:
  chinese_introductions: [我叫, 我姓, 我的名字是, 我的名字叫, 我名叫, 姓名是, 姓名, 收件人是, 收件人, 寄件人是, 联系人是]
  secrets: [密码, 尾号, 邮编]
  addresses:
    - '(?:(?![是在到址住往])[\u4e00-\u9fff] ?){1,20}(?:路|街|大道|巷|弄|胡同) ?[\d一二三四五六七八九十百]{1,6} ?号(?:楼|院)?(?: ?\d{1,5} ?(?:号楼|栋|单元|楼|室))*'

ko:
  secrets: [비밀번호, 끝자리, 우편번호]
  names:
    - '(?:이름은|성함은|수취인은|받는 사람은) ?(?P<it>[가-힣]{2,4}?)(?=입니다|이에요|예요|이고|인데|이라고|라고|이며|[.,]|$)'
    - '(?<![가-힣])(?P<it>[김이박최정강조윤장임한오서신권황안송류홍][가-힣]{2})(?= ?(?:씨|고객님)|(?:이라고|라고) 합니다)'
    - '저는 (?P<it>[김이박최정강조윤장임한오서신권황안송류홍][가-힣]{2})(?=입니다|이에요|예요)'
  addresses:
    - '(?<![가-힣])(?:[가-힣]{1,8}[시도구군] ){1,3}[가-힣\d]{1,12}(?:로|길|동) ?<house>(?:번?길 ?<house>)?(?:번지)?(?:,? ?\d+[동호])*'
    - '(?<![가-힣])[가-힣]{2,12}(?:대로|로 ?\d+번?길|(?<!으)길) ?<house>'

th:
  secrets: [รหัสพิน, ลงท้ายด้วย, รหัสไปรษณีย์]
  names:
    - '(?:(?:ผม|ฉัน|หนู|เรา|ผู้รับ) ?ชื่อ|ชื่อของ(?:ฉัน|ผม)คือ|ชื่อผู้รับคือ|นามสกุล(?:คือ)?|นางสาว) ?(?!อะไร|ผิด|ไม่)(?P<it>[\u0e01-\u0e4e]{2,20}?(?: (?!ครับ|ค่ะ|คะ|อยาก|ต้องการ|ขอ|เบอร์|พัสดุ|อยู่)[\u0e01-\u0e4e]{2,25}?)?)(?= ?(?:ครับ|ค่ะ|คะ|นะ|อยาก|ต้องการ)|\s|$)'
  addresses:
    - '(?:บ้านเลขที่ ?<house>|<house>(?= ?(?:หมู่|ซอย|ถนน)))(?: ?(?:หมู่(?:ที่)?|ซอย|ถนน|แขวง|เขต|ตำบล|อำเภอ|จังหวัด) ?[\u0e01-\u0e4e\d/]{1,25}(?: \d{1,3}\b)?)*(?: \S{0,20} ?\d{5}\b)?'
    - '(?:ซอย|ถนน) ?[\u0e01-\u0e4e]{2,20} ?<house>'
