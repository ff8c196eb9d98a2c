"""`class serve`: three processes that share nothing but the class's folder.

    collect   polls the repositories, and stores new work        has the token
    grade     grades it in the container, and writes the report  has Docker
    post      tells each repository its verdicts                 has the token

None waits for another, and each finds its work again in that folder after a kill.
"""
