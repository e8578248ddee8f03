def answer_text(r):
    return ""
