"""A stand-in for GitHub on the loopback: the REST routes that the grader uses, and git over HTTP."""

import base64
import itertools
import os
import subprocess
import threading
import time

from flask import Flask, abort, jsonify, request
from werkzeug.serving import WSGIRequestHandler, make_server

from tests.integrations.repositories import COURSE, Repo, git

TOKEN = "token-of-the-instructor"
TEACHER = {"id": 1, "login": "teacher", "type": "User"}
PAGE = 2


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class GitHub:
    """`troubles` holds (method, end of path, response), each given once in place of the real answer."""

    def __init__(self, root):
        self.root, self.ids = root, itertools.count(100)
        self.repos, self.pulls, self.pushes = {}, {}, {}
        self.comments, self.statuses, self.troubles, self.requests = [], [], [], []
        self.server = make_server("127.0.0.1", 0, self._app(), threaded=True, request_handler=Quiet)
        self.url = f"http://127.0.0.1:{self.server.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def push(self, name, login, files, *, number=1, account=None, at="2027-01-10T12:00:00Z", **options):
        """Opens the pull request if it is new."""
        if name not in self.repos:
            self.repos[name] = Repo(self.root / name, {"tiny.ipynb": COURSE["exercises/tiny.ipynb"]})
            self.pulls[name], self.pushes[name] = {}, []
        branch = f"work-{number}"
        sha = self.repos[name].branch(files, branch, branch if number in self.pulls[name] else "main", **options)
        git(self.root / name, "update-ref", f"refs/pull/{number}/head", sha)
        self.pushes[name].insert(0, {"ref": f"refs/heads/{branch}", "after": sha, "timestamp": at})
        self.pulls[name][number] = {
            "number": number,
            "url": f"{self.url}/repos/class/{name}/pulls/{number}",
            "issue_url": f"{self.url}/repos/class/{name}/issues/{number}",
            "user": {"id": account or int.from_bytes(login.encode()[:4]), "login": login, "type": "User"},
            "created_at": "2027-01-01T00:00:00Z",
            "updated_at": "2027-02-01T00:00:00Z",
            "head": {"sha": sha, "ref": branch, "repo": self._repo(name)},
            "base": {"ref": "main", "repo": self._repo(name)},
        }
        return sha

    def comment(self, name, number, user, body):
        own = next(self.ids)
        url = f"{self.url}/repos/class/{name}/issues/comments/{own}"
        self.comments.append({"id": own, "url": url, "on": [name, number], "user": user, "body": body})
        return self.comments[-1]

    def ours(self, name, number=1):
        return [each["body"] for each in self.comments if each["on"] == [name, number] and each["user"] == TEACHER]

    def states(self, sha):
        return [each["state"] for each in self.statuses if each["sha"] == sha]

    @staticmethod
    def rate_limited():
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()) - 1)}
        return {"message": "API rate limit exceeded for user ID 1."}, 403, headers

    def _repo(self, name):
        urls = {"url": f"{self.url}/repos/class/{name}", "clone_url": f"{self.url}/git/{name}"}
        return {"name": name, "full_name": f"class/{name}", "size": 10} | urls

    def _app(self):
        app, repo = Flask(__name__), "/repos/class/<name>"

        def paged(items):
            page = int(request.args.get("page", 1))
            response = jsonify(items[PAGE * (page - 1) : PAGE * page])
            if PAGE * page < len(items):
                response.headers["Link"] = f'<{request.base_url}?page={page + 1}>; rel="next"'
            return response

        @app.before_request
        def admit():
            self.requests.append((request.method, request.full_path))
            basic = "Basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
            if request.headers.get("Authorization") != (basic if request.path[:5] == "/git/" else f"token {TOKEN}"):
                return {"message": "Bad credentials"}, 401
            for trouble in self.troubles:
                if request.method == trouble[0] and request.path.endswith(trouble[1]):
                    self.troubles.remove(trouble)
                    return trouble[2]
            return None

        @app.get("/user")
        def user():
            return TEACHER

        @app.get("/orgs/class")
        def organisation():
            return {"login": "class", "url": f"{self.url}/orgs/class"}

        @app.get("/orgs/class/repos")
        def repositories():
            return paged([self._repo(name) for name in self.repos])

        @app.get(repo)
        def repository(name):
            return self._repo(name) if name in self.repos else ({"message": "Not Found"}, 404)

        @app.get(f"{repo}/pulls")
        def pulls(name):
            return paged(list(self.pulls[name].values()))

        @app.get(f"{repo}/activity")
        def activity(name):
            return [each for each in self.pushes[name] if each["ref"] == request.args["ref"]]

        @app.route(f"{repo}/issues/<int:number>/comments", methods=["GET", "POST"])
        def comments(name, number):
            if request.method == "POST":
                return self.comment(name, number, TEACHER, request.json["body"]), 201
            return paged([each for each in self.comments if each["on"] == [name, number]])

        @app.patch(f"{repo}/issues/comments/<int:own>")
        def edit(name, own):
            (comment,) = (each for each in self.comments if each["id"] == own)
            comment["body"] = request.json["body"]
            return comment

        @app.get(f"{repo}/commits/<sha>")
        def commit(name, sha):
            return {"sha": sha, "url": request.base_url}

        @app.route(f"{repo}/statuses/<sha>", methods=["GET", "POST"])
        def statuses(name, sha):
            if request.method == "GET":
                return paged([each for each in reversed(self.statuses) if each["sha"] == sha])
            if len(request.json["description"]) > 140:
                abort(422)
            self.statuses.append(request.json | {"sha": sha, "creator": TEACHER})
            return self.statuses[-1], 201

        @app.route("/git/<path:path>", methods=["GET", "POST"])
        def serve_git(path):
            names = ("REQUEST_METHOD", "QUERY_STRING", "CONTENT_TYPE", "HTTP_CONTENT_ENCODING", "HTTP_GIT_PROTOCOL")
            environment = {name: request.environ.get(name, "") for name in names} | {"PATH": os.environ["PATH"]}
            environment |= {"GIT_PROJECT_ROOT": str(self.root), "GIT_HTTP_EXPORT_ALL": "1", "PATH_INFO": f"/{path}"}
            done = subprocess.run(["git", "http-backend"], input=request.data, env=environment, capture_output=True)
            head, _, body = done.stdout.partition(b"\r\n\r\n")
            return body, [tuple(line.split(": ", 1)) for line in head.decode().splitlines()]

        return app
