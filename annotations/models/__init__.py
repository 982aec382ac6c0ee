from annotations.models.account import Account, PasswordLink
from annotations.models.batch import Batch
from annotations.models.coder_label import CoderLabel
from annotations.models.corpus import Corpus
from annotations.models.doubt import Doubt, Ranking
from annotations.models.entry import Action, Entry, Remark
from annotations.models.erasure import Erasure
from annotations.models.job import Job
from annotations.models.mailbox import Mailbox
from annotations.models.membership import Membership, Role
from annotations.models.notice import Notice
from annotations.models.objection import Objection
from annotations.models.policy import Policy
from annotations.models.prediction import EvaluationLock, ModelVersion, Prediction
from annotations.models.recorded import Importable, Recorded
from annotations.models.reference import Reference, ReferencePath
from annotations.models.reservation import Reservation
from annotations.models.review import Review
from annotations.models.round import Assignment, Round, ScoredAnswer
from annotations.models.rule import Rule
from annotations.models.sentence import Sentence
from annotations.models.spot_check import SpotCheck, SpotClosing, SpotItem, SpotLabel
from annotations.models.summary import Move, State, StateGroup, Summary
from annotations.models.token import Token
from annotations.models.webhook import Webhook
