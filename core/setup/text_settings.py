"""The page settings of Naive Bayes on text."""

from core.setup.page_settings import declare_name, declare_offset

MESSAGE = declare_name("bayes.message", "naive-bayes")
WORD = declare_name("bayes.word", "naive-bayes")  # the attribute whose counts are shown
WORDS_OFFSET = declare_offset("bayes.words_offset", "naive-bayes")
