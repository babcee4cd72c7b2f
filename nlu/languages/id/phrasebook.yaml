# Model-written; not checked by a native speaker.
prompts:
  greeting: "Halo, ini asisten otomatis. Silakan."
  choose_language: "Untuk bahasa Indonesia, tekan {key}."
  no_input: "Maaf, saya tidak mendengar apa pun. Ada yang bisa saya bantu?"
  no_match: "Maaf, saya belum paham. Bisa disampaikan dengan cara lain?"
  confirm: "Apakah maksud Anda {name}?"
  yes_or_no: "Mohon jawab ya atau tidak. Anda juga bisa menekan 1 untuk ya, atau 2 untuk tidak."
  which: "Yang mana maksud Anda? Sebutkan, atau gunakan tombol telepon."
  rephrase: "Maaf, saya keliru. Mohon sampaikan lagi keperluan Anda."
  menu: "Mari kita coba dengan tombol telepon."
  menu_option: "Untuk {name}, tekan {key}."
  menu_more: "Untuk pilihan lain, tekan {key}."
  menu_agent: "Untuk berbicara dengan petugas, tekan 0."
  anything_else: "Ada lagi yang bisa saya bantu?"
  go_ahead: "Silakan, saya mendengarkan."
  goodbye: "Terima kasih telah menghubungi kami. Sampai jumpa."
  transfer: "Saya akan menyambungkan Anda ke petugas. Mohon tunggu."
  no_agent: "Maaf, tidak ada petugas di saluran ini. Silakan hubungi kami dengan cara lain. Sampai jumpa."
  busy: "Maaf, belum ada petugas yang bisa menjawab. Silakan coba lagi nanti. Sampai jumpa."
  trouble: "Maaf, saat ini kami tidak dapat menerima panggilan Anda. Silakan coba lagi nanti."
  closed: "Maaf, saat ini tidak ada petugas yang bisa menerima panggilan Anda. Silakan hubungi kami kembali pada jam kerja. Sampai jumpa."
  announcement: "Panggilan ini mengenai {name}."
  recording_notice: "Panggilan ini direkam."
  hold: "Mohon tunggu sebentar."
  service_trouble: "Maaf, saya tidak berhasil memprosesnya."
  digits_heard: "Nomor yang saya catat"
  digits_right: "Apakah sudah benar?"
  digits_more: "Silakan lanjutkan sisa nomornya."
  digits_invalid: "Maaf, saya belum mendapatkan nomor yang valid."
  digits_again: "Mohon sebutkan lagi seluruh nomornya, angka demi angka."
  digits_keypad: "Silakan masukkan nomornya dengan tombol telepon, lalu tekan tanda pagar."
  open_question: "Ada yang bisa saya bantu?"
  take_your_time: "Tentu. Beri tahu saya jika sudah siap."
  still_here: "Ya, saya masih di sini."
  automated: "Saya asisten otomatis, bukan manusia. Untuk berbicara dengan petugas, tekan 0."
  help: "Anda bisa meminta saya mengulang, kembali, atau mulai dari awal. Untuk berbicara dengan petugas, tekan 0."
  help_topics: "Anda bisa bertanya tentang hal seperti {name}."
  going_back: "Baik, kita kembali ke langkah sebelumnya."
  starting_again: "Baik, kita mulai dari awal."
  stopped: "Baik, tidak saya lanjutkan."
  next_request: "Sekarang, permintaan Anda yang lain."
  resume: "Tadi Anda menanyakan {name}. Apakah masih diperlukan?"
  not_covered: "Saya tidak bisa membantu langsung untuk hal itu."
  value_heard: "Saya mencatat {value}. Apakah sudah benar?"
  value_which: "Maksud Anda {first}, atau {second}?"
  value_invalid: "Maaf, saya belum mendapatkan jawaban yang sesuai."
  value_again: "Mohon sebutkan sekali lagi."
  value_spell: "Mohon dieja, huruf demi huruf."
  value_keypad_date: "Silakan masukkan tanggal, bulan, dan tahun, sebanyak delapan angka, lalu tekan tanda pagar."
  value_keypad_date_month_first: "Silakan masukkan bulan, tanggal, dan tahun, sebanyak delapan angka, lalu tekan tanda pagar."
  value_keypad_date_year_first: "Silakan masukkan tahun, bulan, dan tanggal, sebanyak delapan angka, lalu tekan tanda pagar."
  value_keypad_time: "Silakan masukkan waktunya dalam format 24 jam, sebanyak empat angka, lalu tekan tanda pagar."
  value_keypad_number: "Silakan masukkan angkanya, dengan tanda bintang sebagai koma, lalu tekan tanda pagar."
  verify_again: "Maaf, data tersebut tidak cocok dengan data kami. Mari kita coba sekali lagi."
  verify_refused: "Maaf, saya tidak dapat memastikan identitas Anda."
  message_offer: "Maaf, saat ini tidak ada petugas yang bisa menerima panggilan Anda. Apakah Anda ingin meninggalkan pesan, agar kami bisa menghubungi Anda kembali?"
  message_ask: "Silakan sampaikan pesan Anda sekarang."
  message_number: "Di nomor berapa kami bisa menghubungi Anda?"
  message_same_number: "Apakah kami bisa menghubungi Anda di nomor yang sedang Anda gunakan?"
  message_taken: "Terima kasih. Pesan Anda sudah saya teruskan."
words:
  agree: ["ya", "iya", "iyah", "yap", "yoi", "betul", "benar", "bener", "tepat", "persis", "tentu", "tentu saja",
    "pasti", "oke", "ok", "okay", "baik", "boleh", "sip", "setuju", "itu dia", "he eh", "ada", "masih ada"]
  disagree: ["tidak", "nggak", "ngga", "enggak", "engga", "gak", "ga", "ndak", "bukan", "salah", "keliru", "bukan itu",
    "bukan begitu", "bukan gitu", "tidak benar", "tidak betul", "nggak bener", "kurang tepat", "tidak tepat",
    "tentu tidak", "sepertinya tidak", "kayaknya nggak", "bukan itu maksud saya", "yang lain", "tidak usah",
    "nggak usah", "tidak perlu", "bukan keduanya"]
  decline: ["tidak", "nggak", "ngga", "enggak", "engga", "gak", "ga", "ndak", "sepertinya tidak", "kayaknya nggak",
    "tidak usah", "nggak usah", "tidak perlu"]
  contrast: ["tapi", "tetapi", "namun", "cuma", "cuman", "kecuali", "asalkan", "melainkan", "mendingan",
    "berubah pikiran", "mungkin", "barangkali", "kayaknya", "sepertinya"]
  instead: ["mending", "lebih baik", "sebagai gantinya"]
  finished: ["cukup", "sudah cukup", "udah cukup", "sudah", "udah", "itu saja", "itu aja", "segitu aja", "sekian",
    "selesai", "sudah selesai", "tidak ada", "nggak ada", "enggak ada", "gak ada", "ga ada", "tidak ada lagi",
    "nggak ada lagi", "gak ada lagi", "sampai jumpa", "dadah", "bye"]
  thanks: ["terima kasih", "terimakasih", "terima kasih banyak", "terima kasih ya", "makasih", "makasih banyak",
    "makasih ya", "trims", "thanks", "thank you"]
  agent: ["petugas", "petugasnya", "operator", "operatornya", "agen", "manusia", "staf", "admin", "cs",
    "customer service", "layanan pelanggan", "bicara dengan orang", "ngomong sama orang"]
  agent_request: ["bicara dengan petugas", "berbicara dengan petugas", "bicara sama petugas", "ngomong sama petugas",
    "sambungkan ke petugas", "hubungkan ke petugas", "hubungkan dengan petugas", "ke operator", "dengan operator",
    "sama operator", "bicara dengan cs", "ngomong sama cs", "sambungkan ke cs", "bicara dengan customer service",
    "bicara dengan agen", "dengan manusia", "sama manusia", "orang beneran", "orang sungguhan"]
  first: ["satu", "1", "pertama", "yang pertama", "nomor satu", "yang nomor satu", "pilihan pertama", "kesatu",
    "yang awal"]
  second: ["dua", "2", "kedua", "yang kedua", "nomor dua", "yang nomor dua", "pilihan kedua", "terakhir",
    "yang terakhir"]
  third: ["tiga", "3", "ketiga", "yang ketiga", "nomor tiga"]
  fourth: ["empat", "4", "keempat", "yang keempat", "nomor empat"]
  filler: ["eh", "em", "emm", "hmm", "ah", "oh", "anu", "nah", "halo", "hai", "selamat pagi", "selamat siang",
    "selamat sore", "selamat malam", "permisi", "tolong", "mohon", "dong", "deh", "sih", "kok", "nih", "lah", "aja",
    "saja", "itu", "yang", "pak", "bu", "mas", "mbak", "kak", "jadi", "sebenarnya", "saya rasa", "maksud saya",
    "sekali", "banget", "dulu", "untuk sekarang", "bagus", "mantap", "dan"]
  double: ["dobel", "double"]
  triple: ["tripel", "triple"]
  digit_0: ["kosong"]
